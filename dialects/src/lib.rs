//! TensorFlow's and MLIR's core dialects, written in the ods spec language.
