//! The table of C++ that the importer recognises, and of what the spec says in its place.
//!
//! Patterns are normalized (see [`cpp::normalize`]): `#` is an integer, `@` a
//! name and `%` any balanced text. In a translation `{0}` is the first hole as written, `{0,}` the
//! same with a space after each comma, and `{t0}` the hole translated as a type.
//!
//! Invariant: a translation accepts all that the C++ accepts.

use crate::import::cpp;

/// Patterns and their translations; the first that matches wins.
pub type Table = &'static [(&'static str, &'static str)];

/// Each entry of the table that matches, with its holes.
pub fn matches(table: Table, code: &str) -> impl Iterator<Item = (&'static str, Vec<&str>)> {
    table
        .iter()
        .filter_map(move |(pattern, spec)| Some((*spec, cpp::capture(pattern, code)?)))
}

/// A translation with its holes filled in as written.
pub fn fill(spec: &str, holes: &[&str]) -> String {
    holes
        .iter()
        .enumerate()
        .fold(spec.to_owned(), |spec, (number, hole)| {
            spec.replace(&format!("{{{number}}}"), hole)
                .replace(&format!("{{{number},}}"), &hole.replace(',', ", "))
        })
}

/// The translation of `code`, from a table that has no holes for types.
pub fn translate(table: Table, code: &str) -> Option<String> {
    matches(table, code)
        .next()
        .map(|(spec, holes)| fill(spec, &holes))
}

/// The classes of builtin types.
pub const TYPE_CLASSES: Table = &[
    ("Type", "AnyType"),
    ("IntegerType", "AnyInteger"),
    ("IndexType", "Index"),
    ("FloatType", "AnyFloat"),
    ("BFloat16Type", "BF16"),
    ("FloatTF32Type", "TF32"),
    ("Float#Type", "F{0}"),
    ("Float#E%Type", "F{0}E{1}"),
    ("NoneType", "NoneType"),
    ("FunctionType", "FunctionType"),
    ("ComplexType", "Complex<AnyType>"),
    ("TupleType", "TupleOf<AnyType>"),
    ("ShapedType", "ShapedOf<AnyType>"),
    ("TensorType", "TensorOf<AnyType>"),
    ("RankedTensorType", "RankedTensorOf<AnyType>"),
    ("UnrankedTensorType", "UnrankedTensorOf<AnyType>"),
    ("VectorType", "VectorOfAnyRankOf<AnyType>"),
    ("FixedVectorType", "VectorOfAnyRankOf<AnyType> & !Scalable"),
    (
        "ScalableVectorType",
        "VectorOfAnyRankOf<AnyType> & Scalable",
    ),
    ("MemRefType", "MemRefOf<AnyType>"),
    ("UnrankedMemRefType", "UnrankedMemRefOf<AnyType>"),
    (
        "BaseMemRefType",
        "MemRefOf<AnyType> | UnrankedMemRefOf<AnyType>",
    ),
    ("quant::QuantizedType", "DialectType<\"quant\">"),
];

/// The classes of builtin attributes.
pub const ATTRIBUTE_CLASSES: Table = &[
    ("Attribute", "AnyAttr"),
    ("UnitAttr", "UnitAttr"),
    ("BoolAttr", "BoolAttr"),
    ("IntegerAttr", "IntegerAttrOf<AnyType>"),
    ("FloatAttr", "FloatAttrOf<AnyType>"),
    ("StringAttr", "StrAttr"),
    ("SymbolRefAttr", "SymbolRefAttr"),
    ("FlatSymbolRefAttr", "FlatSymbolRefAttr"),
    ("TypeAttr", "TypeAttrOf<AnyType>"),
    ("TypedAttr", "TypedAttrOf<AnyType>"),
    ("ArrayAttr", "ArrayOf<AnyAttr>"),
    ("DictionaryAttr", "DictionaryAttr"),
    ("DenseBoolArrayAttr", "DenseBoolArrayAttr"),
    ("DenseI#ArrayAttr", "DenseI{0}ArrayAttr"),
    ("DenseF#ArrayAttr", "DenseF{0}ArrayAttr"),
    ("ElementsAttr", "ElementsAttr"),
    ("DenseElementsAttr", "DenseElementsAttr"),
    ("DenseIntElementsAttr", "AnyIntElementsAttr"),
    ("DenseFPElementsAttr", "ElementsOf<AnyFloat>"),
    ("AffineMapAttr", "AffineMapAttr"),
    ("IntegerSetAttr", "IntegerSetAttr"),
    ("StridedLayoutAttr", "StridedLayoutAttr"),
    ("LocationAttr", "LocationAttr"),
    ("FusedLoc", "LocationAttr"),
];

/// Types and attributes of MLIR that a dialect's ops can name although their files do not define
/// them: the class, the name in MLIR's text, and whether a `<...>` may follow it.
pub const UNDECLARED_CLASSES: &[(&str, &str, bool)] = &[
    ("gpu::AsyncTokenType", "gpu.async.token", false),
    ("gpu::MMAMatrixType", "gpu.mma_matrix", true),
    (
        "gpu::SparseDnTensorHandleType",
        "gpu.sparse.dntensor_handle",
        false,
    ),
    (
        "gpu::SparseSpGEMMOpHandleType",
        "gpu.sparse.spgemmop_handle",
        false,
    ),
    (
        "gpu::SparseSpMatHandleType",
        "gpu.sparse.spmat_handle",
        false,
    ),
    ("LLVM::LLVMArrayType", "llvm.array", true),
    ("LLVM::LLVMFunctionType", "llvm.func", true),
    ("LLVM::LLVMPointerType", "llvm.ptr", true),
    ("LLVM::LLVMStructType", "llvm.struct", true),
    ("LLVM::LLVMTokenType", "llvm.token", false),
    ("LLVM::LLVMVoidType", "llvm.void", false),
    ("quant::AnyQuantizedType", "quant.any", true),
    ("quant::CalibratedQuantizedType", "quant.calibrated", true),
    ("quant::UniformQuantizedType", "quant.uniform", true),
    ("spirv::ArrayType", "spirv.array", true),
    ("spirv::CooperativeMatrixType", "spirv.coopmatrix", true),
    ("spirv::ImageType", "spirv.image", true),
    ("spirv::MatrixType", "spirv.matrix", true),
    ("spirv::PointerType", "spirv.ptr", true),
    ("spirv::RuntimeArrayType", "spirv.rtarray", true),
    ("spirv::SampledImageType", "spirv.sampled_image", true),
    ("spirv::StructType", "spirv.struct", true),
    ("spirv::TensorArmType", "spirv.arm.tensor", true),
    ("spirv::VerCapExtAttr", "spirv.vce", true),
];

/// Those of the [`UNDECLARED_CLASSES`] that implement `ShapedType`.
pub const UNDECLARED_SHAPED_TYPES: &[&str] =
    &["spirv.coopmatrix", "spirv.arm.tensor", "spirv.matrix"];

/// The classes whose translation accepts more than they do, and so cannot be negated.
pub const WIDENED_CLASSES: &[&str] = &["FusedLoc", "quant::QuantizedType"];

/// The ops of MLIR whose `getDefaultDialect` is defined out of line, and what it returns.
pub const DEFAULT_DIALECTS: Table = &[("pdl.pattern", "pdl"), ("pdl.rewrite", "pdl")];

/// Predicates on a type. A cast of `$_self` has been taken away.
pub const TYPE_PREDICATES: Table = &[
    ("true", "AnyType"),
    ("$_self.isInteger()", "AnyInteger"),
    ("$_self.isInteger(#)", "AnyI<{0}>"),
    ("$_self.isSignlessInteger()", "AnySignlessInteger"),
    ("$_self.isSignlessInteger(#)", "I<{0}>"),
    ("$_self.isSignedInteger()", "AnySignedInteger"),
    ("$_self.isSignedInteger(#)", "SI<{0}>"),
    ("$_self.isUnsignedInteger()", "AnyUnsignedInteger"),
    ("$_self.isUnsignedInteger(#)", "UI<{0}>"),
    ("$_self.isIndex()", "Index"),
    ("$_self.isSignlessIntOrIndex()", "AnySignlessIntegerOrIndex"),
    ("$_self.isIntOrIndex()", "AnyInteger | Index"),
    ("$_self.isIntOrFloat()", "AnyInteger | AnyFloat"),
    (
        "$_self.isIntOrIndexOrFloat()",
        "AnyInteger | Index | AnyFloat",
    ),
    (
        "$_self.isSignlessIntOrFloat()",
        "AnySignlessInteger | AnyFloat",
    ),
    ("$_self.isF#()", "F{0}"),
    ("$_self.isBF16()", "BF16"),
    ("$_self.isTF32()", "TF32"),
    (
        "$_self.hasTrait<ValueSemantics>()",
        "TensorOf<AnyType> | VectorOfAnyRankOf<AnyType>",
    ),
    ("$_self.hasRank()", "Ranked"),
    ("$_self.hasStaticShape()", "StaticShape"),
    ("$_self.getRank()==#", "Rank<{0}>"),
    ("$_self.getRank()>0", "MinRank<1>"),
    ("$_self.getRank()>=#", "MinRank<{0}>"),
    ("$_self.getRank()<=#", "MaxRank<{0}>"),
    ("$_self.getNumElements()==#", "ElementCount<{0}>"),
    ("$_self.isScalable()", "Scalable"),
    (
        "$_self.getShape()==ArrayRef<int64_t>({%})",
        "HasShape<[{0,}]>",
    ),
];

/// Predicates on an attribute. A cast of `$_self` has been taken away.
pub const ATTRIBUTE_PREDICATES: Table = &[
    ("true", "AnyAttr"),
    ("$_self.getInt()>=#", "IntMinValue<{0}>"),
    ("$_self.getInt()<=#", "IntMaxValue<{0}>"),
    ("$_self.getInt()==#", "IntMinValue<{0}> & IntMaxValue<{0}>"),
    ("$_self.getValue().isStrictlyPositive()", "IntPositive"),
    ("$_self.getValue().isNegative()", "!IntNonNegative"),
    ("$_self.size()==#", "ArrayCount<{0}>"),
    ("$_self.size()>=#", "ArrayMinCount<{0}>"),
    ("$_self.size()<=#", "ArrayMaxCount<{0}>"),
    ("$_self.getValue()==\"%\"", "Is<\"{0}\">"),
    (
        "all_of($_self.asArrayRef(),[&](autov){returnv>0;})",
        "Each<IntPositive>",
    ),
    (
        "all_of($_self.asArrayRef(),[&](autov){returnv>=0;})",
        "Each<IntNonNegative>",
    ),
];

/// The part of `$_self` to which a nested predicate applies, and the constraint that reaches it.
/// For a `Concat` this is its prefix and suffix, with `_` between.
pub const PARTS: Table = &[
    ("cast<ShapedType>($_self).getElementType()", "ShapedOf"),
    ("cast<VectorType>($_self).getElementType()", "ShapedOf"),
    ("cast<%TensorType>($_self).getElementType()", "ShapedOf"),
    ("cast<TensorType>($_self).getElementType()", "ShapedOf"),
    ("cast<MemRefType>($_self).getElementType()", "ShapedOf"),
    (
        "[](Type@){return_;}(cast<ShapedType>($_self).getElementType())",
        "ShapedOf",
    ),
    ("cast<ComplexType>($_self).getElementType()", "Complex"),
    (
        "all_of(cast<TupleType>($_self).getTypes(),[](Typet){returnt&&(_);})",
        "TupleOf",
    ),
    (
        "all_of(cast<ArrayAttr>($_self),[&](Attributeattr){returnattr&&(_);})",
        "ArrayOf",
    ),
    ("cast<TypeAttr>($_self).getValue()", "TypeAttrOf"),
    ("cast<IntegerAttr>($_self).getType()", "IntegerAttrOf"),
    ("cast<FloatAttr>($_self).getType()", "FloatAttrOf"),
    (
        "cast<%Attr>($_self).getType().getElementType()",
        "ElementsOf",
    ),
    ("cast<@>($_self).getType()", "TypedAttrOf"),
];

/// Types, in a `builderCall` or a transformer. `$_ctxt` stands for every way to get the context.
pub const TYPES: Table = &[
    ("$_builder.getIntegerType(#)", "I<{0}>"),
    ("$_builder.getIntegerType(#,true)", "SI<{0}>"),
    ("$_builder.getIntegerType(#,false)", "UI<{0}>"),
    ("$_builder.getI#Type()", "I<{0}>"),
    ("$_builder.getF#Type()", "F{0}"),
    ("$_builder.getBF16Type()", "BF16"),
    ("$_builder.getTF32Type()", "TF32"),
    ("$_builder.getIndexType()", "Index"),
    ("$_builder.getNoneType()", "NoneType"),
    ("IntegerType::get($_ctxt,#)", "I<{0}>"),
    ("ComplexType::get(%)", "Complex<{t0}>"),
    ("VectorType::get({%},%)", "Vector<[{0,}], {t1}>"),
    ("RankedTensorType::get({},%)", "RankedTensor<[], {t0}>"),
    ("RankedTensorType::get({%},%)", "RankedTensor<[{0,}], {t1}>"),
    ("MemRefType::get({%},%)", "MemRef<[{0,}], {t1}>"),
    ("cast<@>(%)", "{t1}"),
    ("getElementTypeOrSelf(%)", "element_or_self({t0})"),
    ("%.getElementType()", "element({t0})"),
    ("cast<FunctionType>(%).getInputs()", "inputs({t0})"),
    ("cast<FunctionType>(%).getResults()", "outputs({t0})"),
    ("getI1SameShape(%)", "with_element({t0}, I1)"),
    ("%.clone(%)", "with_element({t0}, {t1})"),
    ("%.cloneWith({},%)", "with_element({t0}, {t1})"),
    ("%.cloneWith(std::nullopt,%)", "with_element({t0}, {t1})"),
    ("spirv::getUnaryOpResultType(%)", "with_element({t0}, I1)"),
];

/// The text of types whose syntax is C++, by their class and the arguments that build them.
pub const WRITTEN_TYPES: Table = &[
    ("LLVM::LLVMPointerType()", "llvm.ptr"),
    ("LLVM::LLVMPointerType(0)", "llvm.ptr"),
    ("LLVM::LLVMPointerType(#)", "llvm.ptr<{0}>"),
    (
        "pdl::RangeType($_builder.getType<pdl::AttributeType>())",
        "pdl.range<attribute>",
    ),
    (
        "pdl::RangeType($_builder.getType<pdl::OperationType>())",
        "pdl.range<operation>",
    ),
    (
        "pdl::RangeType($_builder.getType<pdl::TypeType>())",
        "pdl.range<type>",
    ),
    (
        "pdl::RangeType($_builder.getType<pdl::ValueType>())",
        "pdl.range<value>",
    ),
];

/// Transformers that give the element type once for each element.
pub const ELEMENT_LISTS: Table = &[(
    "SmallVector<Type%(%.getNumElements(),%.getElementType())",
    "",
)];

/// The ways to get the context.
pub const CONTEXTS: &[&str] = &["$_builder.getContext()", "$_self.getContext()"];

/// Tests that only keep the rest of an op's predicate from crashing.
pub const GUARDS: Table = &[
    ("$_op.getNumOperands()>#", ""),
    ("$_op.getNumResults()>#", ""),
    ("isa<ShapedType>(%)", ""),
];

/// The C++ types of parameters that are not attributes or types themselves.
pub const VALUES: Table = &[
    ("bool", "BoolAttr"),
    ("int", "I32Attr"),
    ("unsigned", "UI32Attr"),
    ("unsignedint", "UI32Attr"),
    ("size_t", "UI64Attr"),
    ("int#_t", "I{0}Attr"),
    ("uint#_t", "UI{0}Attr"),
    ("float", "F32Attr"),
    ("double", "F64Attr"),
    ("StringRef", "StrAttr"),
    ("std::string", "StrAttr"),
];

/// The C++ types of properties that MLIR converts to attributes by itself.
pub const PROPERTIES: Table = &[
    ("bool", "BoolAttr"),
    ("int8_t", "I8Attr"),
    ("uint8_t", "I8Attr"),
    ("int32_t", "I32Attr"),
    ("int64_t", "I64Attr"),
    ("std::string", "StrAttr"),
];

/// The printers of properties and parameters that write a value as the language does.
pub const PRINTERS: Table = &[
    ("", ""),
    ("$_printer<<$_storage", ""),
    ("$_printer<<($_storage?\"true\":\"false\")", ""),
    ("$_printer.printInteger($_storage)", ""),
    ("$_printer.printString($_@)", ""),
];

/// Named constants.
pub const CONSTANTS: Table = &[
    ("ShapedType::kDynamic", "-9223372036854775808"),
    (
        "std::numeric_limits<int64_t>::min()",
        "-9223372036854775808",
    ),
    ("std::numeric_limits<int64_t>::max()", "9223372036854775807"),
    ("std::numeric_limits<int32_t>::min()", "-2147483648"),
    ("std::numeric_limits<int32_t>::max()", "2147483647"),
];

/// C++ containers, and the wrapper that holds the same.
pub const CONTAINERS: Table = &[
    ("ArrayRef<%>", "List"),
    ("SmallVector<%>", "List"),
    ("std::vector<%>", "List"),
    ("std::optional<%>", "Optional"),
];

/// What may stand around a default value without changing it.
pub const CONVERSIONS: Table = &[
    ("static_cast<@>(%)", "{1}"),
    ("IntegerAttr::get(%,%)", "{1}"),
    ("@($_ctxt,%)", "{1}"),
    ("$_builder.get@(%)", "{1}"),
];

/// ODS's native traits and interfaces that the language has. Nothing stands for one that says no
/// more than the op's other traits or fields do.
pub const TRAITS: Table = &[
    ("IsCommutative", "Commutative"),
    ("IsTerminator", "Terminator"),
    ("IsIsolatedFromAbove", "IsolatedFromAbove"),
    ("HasOnlyGraphRegion", "GraphRegions"),
    ("ConstantLike", "ConstantLike"),
    ("Elementwise", "Elementwise"),
    ("NoRegionArguments", "NoRegionArguments"),
    ("NoTerminator", "NoTerminator"),
    ("ReturnLike", "ReturnLike"),
    ("SingleBlock", "SingleBlock"),
    ("SymbolTable", "SymbolTable"),
    (
        "SameOperandsAndResultElementType",
        "SameOperandsAndResultElementType",
    ),
    ("SameOperandsAndResultShape", "SameOperandsAndResultShape"),
    ("SameOperandsAndResultType", "SameOperandsAndResultType"),
    ("SameOperandsElementType", "SameOperandsElementType"),
    ("SameOperandsShape", "SameOperandsShape"),
    ("SameTypeOperands", "SameTypeOperands"),
    ("SameVariadicOperandSize", "SameVariadicOperandSize"),
    ("SameVariadicResultSize", "SameVariadicResultSize"),
    ("AttrSized%Segments", ""),
    ("%SpeculatableImplTrait", ""),
    ("ConditionallySpeculatable", ""),
    ("FirstAttrDerivedResultType", ""),
    ("Infer%OpAdaptor", ""),
    ("InferTensorType", ""),
    ("InferTypeOpInterface", ""),
    ("OpAsmOpInterface", ""),
    ("SymbolUserOpInterface", ""),
    ("Scalarizable", ""),
    ("Tensorizable", ""),
    ("Vectorizable", ""),
];

/// The interfaces of types that the language has as traits.
pub const TYPE_TRAITS: Table = &[
    ("MemRefElementTypeInterface", "MemRefElement"),
    ("VectorElementTypeInterface", "VectorElement"),
];

/// Predicates on a region.
pub const REGIONS: Table = &[
    ("true", "AnyRegion"),
    ("hasNItems($_self,#)", "SizedRegion<{0}>"),
    ("hasNItemsOrLess($_self,#)", "MaxSizedRegion<{0}>"),
    ("hasNItemsOrMore($_self,#)", "MinSizedRegion<{0}>"),
];
