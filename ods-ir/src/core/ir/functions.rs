//! Reads and edits the signature and the entry block of any `FunctionLike` op.
//!
//! Invariant: an edit keeps the type, the entry block and the lists of attributes in step.

use crate::{Attribute, BlockId, Ir, OpId, Type};

impl Ir {
    /// The types of the inputs and results of a `FunctionLike` op, which its `function_type` holds.
    /// `None` for an op with no such attribute.
    pub fn signature(&self, function: OpId) -> Option<(&[Type], &[Type])> {
        let ty = self.attribute(function, "function_type")?.as_type(self)?;
        ty.as_function(self)
    }

    /// Changes the signature of a `FunctionLike` op.
    ///
    /// The entry block's arguments take the new types. They, and the attributes of arguments and
    /// results, are added or dropped at the end. Calls and returns are not changed.
    ///
    /// # Panics
    ///
    /// If the op has no signature, or if an argument that is dropped is still used.
    #[track_caller]
    pub fn set_signature(&mut self, function: OpId, inputs: &[Type], results: &[Type]) {
        self.required_signature(function);
        let body = self.regions(function).first();
        if let Some(entry) = body.and_then(|&body| self.entry_block(body)) {
            self.retain_arguments(entry, |index, _| index < inputs.len());
            for (index, &ty) in inputs.iter().enumerate() {
                match self.arguments(entry).get(index) {
                    Some(&argument) => self.set_type(argument, ty),
                    None => _ = self.add_argument(entry, ty, self.location(function)),
                }
            }
        }
        let ty = Attribute::of_type(self, Type::function(self, inputs, results));
        self.set_attribute(function, "function_type", ty);
        self.resize_annotations(function, "arg_attrs", inputs.len());
        self.resize_annotations(function, "res_attrs", results.len());
    }

    /// Gives a `FunctionLike` op its first block, with an argument for each input of its signature.
    ///
    /// # Panics
    ///
    /// If the op has no signature, or no empty body.
    #[track_caller]
    pub fn add_entry_block(&mut self, function: OpId) -> BlockId {
        let inputs = self.required_signature(function).0.to_vec();
        match *self.regions(function) {
            [body] if self.entry_block(body).is_none() => {
                self.add_block(body, &inputs, self.location(function))
            }
            _ => panic!("'{}' has no empty body", self.name(function)),
        }
    }

    #[track_caller]
    fn required_signature(&self, function: OpId) -> (&[Type], &[Type]) {
        match self.signature(function) {
            Some(signature) => signature,
            None => panic!("'{}' is not a function", self.name(function)),
        }
    }

    fn resize_annotations(&mut self, function: OpId, name: &str, length: usize) {
        let list = self.attribute(function, name);
        let Some(mut list) = list.and_then(|list| Some(list.as_array(self)?.to_vec())) else {
            return;
        };
        let empty = Attribute::dictionary(self, []);
        list.resize(length, empty);
        // A list that says nothing has no place in a signature's text.
        if list.iter().all(|&member| member == empty) {
            self.remove_attribute(function, name);
        } else {
            self.set_attribute(function, name, Attribute::array(self, &list));
        }
    }
}
