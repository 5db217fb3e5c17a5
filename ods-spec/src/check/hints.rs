//! How to say in a spec what ODS, or MLIR's text, spells otherwise.
//!
//! Invariant: a hint only ever explains a name that failed to resolve.

/// Where a word belongs that only a field's declaration can start with.
pub(crate) fn place_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "Optional" => {
            "it goes around the whole constraint of an operand, result, attribute or parameter"
        }
        "Variadic" => {
            "it goes around the whole constraint of an operand, result, region or successor; for several attributes write `ArrayOf<A>`, and for a parameter `List<C>`"
        }
        "VariadicOfVariadic" => "it goes around the whole constraint of an operand",
        "List" => "it is for a parameter or an attribute; for several values write `Variadic<C>`",
        "Self" => "it goes around the whole constraint of one parameter of an attribute",
        "AnyRegion" | "SizedRegion" | "MinSizedRegion" | "MaxSizedRegion" => {
            "it is for a region: `region body: SizedRegion<1>;`"
        }
        "AnySuccessor" => "it is for a successor: `successor dest;`",
        _ => return None,
    })
}

pub(crate) fn constraint(name: &str) -> Option<String> {
    if name == "_" {
        return Some("to accept anything, write `AnyType` or `AnyAttr`".to_owned());
    }
    let ours = match name {
        "OptionalAttr" | "OptionalParameter" | "OptionalProp" | "Option" => "Optional<C>",
        "DefaultValuedAttr"
        | "DefaultValuedStrAttr"
        | "DefaultValuedParameter"
        | "DefaultValuedProp" => "C = value",
        "DefaultValuedOptionalAttr" | "DefaultValuedOptionalStrAttr" => "Optional<C> = value",
        "AnyTypeOf" | "AnyAttrOf" => "A | B",
        "AllOfType" | "AllAttrOf" | "ConfinedAttr" | "ConfinedType" => "A & B",
        "SignlessIntOfWidths" => "I8 | I16",
        "SignedIntOfWidths" => "SI8 | SI16",
        "UnsignedIntOfWidths" => "UI8 | UI16",
        "AnyIntOfWidths" => "AnyI8 | AnyI16",
        "FloatOfWidths" | "F" => "F32 | F64",
        "TypedArrayAttrBase" => "ArrayOf<A>",
        "ArrayRefParameter" | "OptionalArrayRefParameter" | "Vec" => "List<C>",
        "AttributeSelfTypeParameter" => "Self<AnyType>",
        "StringRefParameter" | "StringAttr" | "StringProp" | "String" | "Str" => "StrAttr",
        "APIntAttr" | "IntAttr" => "IntegerAttr",
        "TypedAttrInterface" => "TypedAttr",
        "UnitProp" => "UnitAttr",
        "Bool" | "Boolean" | "bool" => "I1` for a type, or `BoolAttr",
        "Any" | "Type" => "AnyType",
        "Attribute" | "Attr" => "AnyAttr",
        "Integer" | "IntegerType" | "Int" => "AnyInteger",
        "Float" | "FloatType" => "AnyFloat",
        "IndexType" => "Index",
        "Tensor" | "TensorType" => "AnyTensor` or `TensorOf<C>",
        "ShapedType" => "AnyShaped",
        "DictAttr" => "DictionaryAttr",
        "AnyVectorOfNonZeroRank" => "AnyVector",
        "VectorOfNonZeroRankOf" => "VectorOf<C>",
        "TensorRankOf" => "TensorOf<C> & Rank<n>",
        "MemRefRankOf" => "MemRefOf<C> & Rank<n>",
        "VectorOfRank" | "VectorOfRankAndType" => "VectorOf<C> & Rank<n>",
        "VectorOfLength" | "VectorOfLengthAndType" => "VectorOf<C> & ElementCount<n>",
        "StaticShapeMemRefOf" | "AnyStaticShapeMemRef" => "MemRefOf<C> & StaticShape",
        "RankedOrUnrankedMemRefOf" | "AnyRankedOrUnrankedMemRef" => {
            "MemRefOf<C> | UnrankedMemRefOf<C>"
        }
        "ConstantAttr" | "ConstantStrAttr" => "Is<value>",
        "DenseArrayCount" => "ArrayCount<n>",
        "DenseArrayMinCt" => "ArrayMinCount<n>",
        "DenseArrayMaxCt" => "ArrayMaxCount<n>",
        "DenseArrayNonNegative" => "Each<IntNonNegative>",
        "DenseArrayStrictlyPositive" => "Each<IntPositive>",
        "OpaqueType" => "DialectType<\"dialect.name\">",
        "VariadicRegion" | "VariadicSuccessor" => "Variadic<C>",
        "Arg" | "Res" => {
            return Some(
                "write the constraint alone, and the description as a `///` comment".to_owned(),
            );
        }
        "CPred" => {
            return Some(
                "a test in Rust is a `hook`: `constraint Even = I32Attr & hook;`".to_owned(),
            );
        }
        "EnumAttr" | "I32EnumAttr" | "I64EnumAttr" => {
            return Some("declare an `enum`, and write its name here".to_owned());
        }
        _ => return composed(name).map(|ours| format!("write `{ours}`")),
    };
    Some(format!("write `{ours}`"))
}

/// `F32Tensor` and the like, and integers of unusual widths.
fn composed(name: &str) -> Option<String> {
    if let Some(rank) = name.strip_suffix("DTensorOf") {
        return Some(format!("TensorOf<C> & Rank<{rank}>"));
    }
    let is_built_in = |name: &&str| super::constraints::builtin::names().contains(name);
    if let Some(ours) = ["Tensor", "MemRef"].iter().find_map(|container| {
        Some(format!(
            "{container}Of<{}>",
            name.strip_suffix(container).filter(is_built_in)?
        ))
    }) {
        return Some(ours);
    }
    let (prefix, width) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    if !matches!(prefix, "I" | "SI" | "UI" | "AnyI") || width.parse::<u32>().is_err() {
        return None;
    }
    let near = crate::sink::closest(
        name,
        super::constraints::builtin::names()
            .iter()
            .copied()
            .filter(|known| known.len() >= name.len() && known.starts_with(prefix)),
    );
    Some(near.map_or_else(
        || format!("{prefix}<{width}>"),
        |near| format!("{prefix}<{width}>` if you do not mean `{near}"),
    ))
}

pub(crate) fn for_trait(name: &str) -> Option<&'static str> {
    Some(match name {
        "NoSideEffect" | "AlwaysSpeculatable" => "write `Pure`",
        "RecursivelySpeculatable" => "write `RecursivelyPure`",
        "ConditionallySpeculatable" => "write `speculate;` in the op",
        "MemoryEffects" | "MemRead" | "MemWrite" | "MemAlloc" | "MemFree" => {
            "list them in the op: `effects read($from), write($to);`"
        }
        "CallOpInterface" => "write `call $callee($inputs) -> $outputs;` in the op",
        "RegionBranchOpInterface" | "LoopLikeOpInterface" => {
            "write `flow` in the op: `flow yielded($body) -> $results;`"
        }
        "AttrSizedOperandSegments" | "AttrSizedResultSegments" => {
            "leave it out: segment sizes are automatic"
        }
        "AllTypesMatch" => "declare `let T: AnyType;` and give those fields the type `T`",
        "AllElementTypesMatch" => "write `require element(type($a)) = element(type($b));`",
        "TypesMatchWith" | "OptionalTypesMatchWith" | "RangedTypesMatchWith" => {
            "write `require type($a) = element(type($b));` or another equation"
        }
        "InferTypeOpInterface" | "InferTypeOpAdaptor" => "write `infer type($result) = ...;`",
        "PredOpTrait" => "declare `predicate trait Name \"text\" hook;`",
        "NativeOpTrait" => "declare `trait Name;` or `trait Name hook;`",
        "DeclareOpInterfaceMethods" => "name the `interface` itself, and implement it in Rust",
        "ParentOneOf" => "write `HasParent<A, B>`",
        "IsTerminator" => "write `Terminator`",
        "IsCommutative" => "write `Commutative`",
        "ElementwiseMappable" => "write `Elementwise`",
        "FunctionOpInterface" => "write `FunctionLike`",
        "SymbolOpInterface" => "write `Symbol`",
        "SymbolUserOpInterface" => "write `verify symbols;` in the op",
        "OpAsmOpInterface" => "write `names;` in the op, or `DefaultDialect<name>`",
        "HasOnlyGraphRegion" | "GraphRegionNoTerminator" | "RegionKindInterface" => {
            "write `GraphRegions`, with `NoTerminator` if its blocks have none"
        }
        "BranchOpInterface" => {
            "name the operands that a successor gets: `successor dest($operands);`"
        }
        "Ordering" => "`Ordering` is for a type: `type Control: Ordering;`",
        _ => return None,
    })
}
