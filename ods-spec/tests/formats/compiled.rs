//! Formats that must be accepted, and the guards, conditions and derivations that they get.

use crate::outline::outline;

crate::snapshots! { outline:
    shared_type_variable => "
        op Add { let T: AnySignlessInteger; operand lhs: T; operand rhs: T; result sum: T;
            format $lhs `,` $rhs attr-dict `:` type($sum); }",
    type_from_attribute => "
        op Const { attr value: IntegerAttr; result number: AnySignlessInteger;
            format attr-dict $value where type($number) = type($value); }",
    type_from_terminator => "
        type Control;
        op Yield: Terminator { operand values: Variadic<AnyType>;
            format attr-dict ($values^ `:` type($values))?; }
        op Island: SingleBlockImplicitTerminator<Yield> {
            operand after: Variadic<Control>; result outputs: Variadic<AnyType>; result control: Control;
            region body: SizedRegion<1>;
            format (`(` $after^ `)`)? (`wraps` wrapped($body) when count(attr-dict) = 0 | terminated($body))
                attr-dict where type($outputs) = yielded($body); }",
    clauses_and_type_parameter => "
        type Chan { param element: AnyType; format `<` $element `>`; }
        enum Mode { Sync, Async }
        op Send { let T: AnyType; operand channel: Chan<T>; operand values: Variadic<T>;
            operand after: Variadic<Index>; attr mode: Mode = Sync; attr retries: I32Attr = 0; attr eager: UnitAttr;
            format $channel `(` $values `)`
                oilist(`after` `(` $after `)` | `mode` $mode | `retries` $retries | `eager` $eager)
                attr-dict `:` qualified(type($channel)); }",
    second_token_decides => "
        op Clamp { operand x: I32; attr lo: Optional<I32Attr>; attr hi: Optional<I32Attr>;
            format $x (`,` `lo` $lo^)? (`,` `hi` $hi^)? attr-dict; }",
    list_before_comma => "
        op Pad { operand xs: Variadic<I32>; attr width: I32Attr; format $xs `,` $width attr-dict; }",
    counted_types_before_comma => "
        op Join { operand xs: Variadic<AnyType>; result r: AnyType;
            format `(` $xs `)` attr-dict `:` type($xs) `,` type($r); }",
    hidden_segment_sizes_stay_in_the_dictionary => "
        op Two { operand a: Variadic<I32>; operand b: Variadic<I32>; format operands prop-dict attr-dict; }",
    nested_group_falls_back => "
        op Wait { operand chan: Optional<I32>; operand limit: Optional<I32>;
            format (`on` $chan^ (`upto` $limit^)?)? attr-dict; }",
    optional_attribute_beside_the_anchor => "
        op Range { attr lo: Optional<I32Attr>; attr hi: Optional<I32Attr>;
            format (`from` $lo^ `to` $hi)? attr-dict; }",
    anchor_in_the_second_half => "
        op Pick { operand x: Optional<I32>; attr exact: UnitAttr;
            format (`undef`) : ($x^)? (`exact` $exact^) : (`rounded`)? attr-dict; }",
    short_and_long_form => "
        syntax long = functional-type(operands, results);
        op Switch { operand data: AnyType; operand predicate: TensorOf<I1>; operand inputs: Variadic<Index>;
            result no: AnyType; result yes: AnyType;
            format $data `,` $predicate (`,` $inputs^)? `:`
                (type($data) where type($no) = type($yes) = type($data), type($predicate) = RankedTensor<[], I1>
                 | long) attr-dict; }",
    types_from_lists => "
        op Merge { operand inputs: Variadic<AnyType>; result output: AnyType;
            format $inputs `:` type($output) attr-dict
                where type($inputs) = [type($output), type($output), Index...]; }
        op Split { operand data: AnyType; attr n: I64Attr; result outputs: Variadic<AnyType>;
            format $data `of` $n `:` type($data) attr-dict
                where $n >= 1, type($outputs) = repeat(type($data), $n); }",
    attributes_fixed_by_a_branch => "
        op Enter { attr constant: Optional<BoolAttr> = false; attr iterations: Optional<I64Attr> = 10;
            format (where $iterations = 10 | `iterations` unsigned($iterations))
                (where $constant = false | `constant` ` ` where $constant = true) `:` attr-dict; }",
    one_type_or_two => "
        op Select { let T: AnyType; operand condition: BoolLike; operand a: T; result r: T;
            format $condition `,` $a attr-dict `:`
                (type($r) where type($condition) = I1 | type($condition) `,` type($r)); }",
    same_type_trait_is_tested_where_it_is_used => "
        op Neg: SameOperandsAndResultType { operand x: AnyType; result r: AnyType;
            format $x attr-dict `:` type($r); }
        op Abs: SameOperandsAndResultType { operand x: AnyType; result r: AnyType;
            format $x attr-dict `:` (type($r) | functional-type(operands, results)); }
        op Copy: SameOperandsAndResultType { operand x: AnyType; result r: AnyType;
            format $x attr-dict `:` type($x) `->` type($r); }",
    result_types_only_in_a_group => "
        op Call { operand args: Variadic<I32>; result outs: Variadic<AnyType>;
            format (`(` $args^ `)` `->` type($outs))? attr-dict; }",
    items_of_two_kinds => "
        op Replicate { operand replicated: Variadic<AnyType>; operand packed: Variadic<AnyType>;
            attr n: I32Attr; region body;
            format (`(` each(`[` take($replicated, $n) `]` `as` typed(arg($body, $replicated))
                | $packed `as` typed(arg($body, $packed)))^ `)`)? attr-dict $body; }",
    loop_with_bound_arguments => "
        syntax arrow = `->` (`(` type($results) `)` | type($results) where count($results) = 1);
        syntax bound($r, $x) = `(` each(arg($r, $x) `=` $x) `)`;
        op For { let T: AnySignlessIntegerOrIndex; operand lower: T; operand step: T;
            operand inits: Variadic<AnyType>; result results: Variadic<AnyType>; region body;
            format arg($body, $lower) `=` $lower `step` $step (`iter_args` bound($body, $inits)^ arrow)?
                (where T = Index | `:` type($step)) $body attr-dict where type($inits) = type($results); }",
    cases_with_successors => r#"
        syntax jump($to, $with) = `` `:` $to (`(` $with^ `:` type($with) `)`)?;
        op Switch: Terminator { operand flag: AnyInteger; operand args: VariadicOfVariadic<AnyType, "sizes">;
            attr values: Optional<AnyIntElementsAttr>; successor cases($args): Variadic<AnySuccessor>;
            format $flag `:` type($flag) `[` (each(`\n+` unsigned($values) jump($cases, $args))^ `\n`
                where type($values) = Vector<[count($cases)], type($flag)>)? `]` attr-dict; }"#,
    function_signature => "
        op Func { attr sym_name: SymbolNameAttr; attr function_type: TypeAttrOf<FunctionType>;
            attr sym_visibility: Optional<StrAttr>; attr arg_attrs: Optional<DictArrayAttr>;
            attr res_attrs: Optional<DictArrayAttr>; region body;
            format (keyword($sym_visibility)^)? $sym_name signature($function_type, $body, $arg_attrs, $res_attrs)
                attr-dict-with-keyword ($body^)?; }",
    spellings_follow_constraints => "
        flags Fast { None = 0, Nnan, Ninf }
        attribute FastMath { param value: Fast; }
        type Box { param size: I64Attr; }
        type Alias { param of: AnyType; format $of; }
        op All { attr a: I32Attr; attr b: F32Attr; attr c: BoolAttr; attr d: StrAttr; attr e: FlatSymbolRefAttr;
            attr f: TypeAttr; attr g: DenseI64ArrayAttr; attr h: FastMath; attr i: FastMath; attr j: IntegerAttr;
            operand x: Box; operand y: Alias;
            format $a $b $c $d $e $f $g $h qualified($i) $j $x $y attr-dict `:` type($x) `,` type($y); }",
    stripped_body_brings_its_own_space => "
        enum Sign { Less, Equal }
        attribute Predicate { param value: Sign; format $value; }
        op Cmp { attr predicate: Predicate; operand x: I32; format `` $predicate `(` $x `)` attr-dict; }",
    custom_directive_is_trusted => "
        op Hooked { operand xs: Variadic<AnyType>; attr tag: Optional<AnyAttr>; region body;
            format $xs custom<Tail>($tag, type($xs), ref($xs)) attr-dict custom<Body>($body); }",
    mixed_indices => "
        op Slice { operand offsets: Variadic<Index>; attr fixed: DenseI64ArrayAttr;
            format `[` mixed($offsets, $fixed) `]` attr-dict; }",
    optional_bodies => "
        type Resource { param subtypes: List<AnyTensor>; format (`<` $subtypes^ `>`)?; }
        type Keyed { param keys: List<StrAttr>;
            format (`<` (keyword($keys) when count($keys) = 1 | `[` keyword($keys) `]`)^ `>`)?; }
        attribute Shape { param dims: Optional<List<I64Attr>>;
            format `<` (`*` where $dims = none | dimensions($dims)) `>`; }",
    attribute_bodies => r#"
        attribute Func { param name: SymbolRefAttr; param attrs: DictionaryAttr;
            format `<` (`""` where $name = @"" | $name) `,` $attrs `>`; }
        attribute Proto { param ty: Self<AnyShaped>; param bytes: BytesAttr; format `:` hex($bytes); }
        attribute Device { param major: I32Attr; param minor: Optional<I32Attr>; format `<` struct(params) `>`; }
        attribute Pair { param first: I32Attr; param second: Optional<StrAttr>; }"#,
    recursive_body => "
        enum Id { Unset, Any, Product, Tensor }
        attribute Tree { param id: Id; param args: List<Tree>; param value: Optional<AnyAttr>;
            format `<` $id (`<` inner($args)^ `>`)? ($value^)? `>`; }",
    branches_cover_every_case => "
        enum Side { Left, Right }
        type Arrow { param side: Side; param bold: BoolAttr;
            format `<` (`l` where $side = Left | `r` where $side = Right)
                (`bold` where $bold = true | where $bold = false) `>`; }",
}

#[test]
fn many_optional_groups_stay_below_the_limit_on_paths() {
    let fields: String = (0..100)
        .map(|n| format!("operand x{n}: Optional<AnyType>; "))
        .collect();
    let groups: String = (0..100)
        .map(|n| format!("(`k{n}` $x{n}^ `:` type($x{n}))? "))
        .collect();
    let dialect = crate::check(&format!(
        "op Wide {{ {fields} format {groups} attr-dict; }}"
    ))
    .unwrap();
    assert_eq!(
        dialect.ops[0].format.as_ref().unwrap().root.elements.len(),
        101
    );
}
