//! Formats that misuse a directive, or that would lose a field or a type.

use crate::diagnose;

crate::snapshots! { diagnose:
    unknown_field => "op Neg { operand input: I32; format $inptu attr-dict; }",
    literal_of_two_tokens => "op Neg { operand x: I32; format `(` $x `):` attr-dict; }",
    result_by_name => "op Get { result r: I32; format $r attr-dict; }",
    results_alone => "op Get { result r: I32; format results attr-dict; }",
    field_without_dollar => "op Get { result r: AnyType; format attr-dict type(r); }",
    type_of_attribute => "op Get { attr n: I32Attr; format attr-dict type($n); }",
    wrong_number_of_arguments => "op Get { result r: AnyType; format attr-dict functional-type(results); }",
    op_directive_in_a_type => "type Ptr { param to: AnyType; format `<` $to attr-dict `>`; }",
    type_directive_in_an_op => "op Get { attr n: I32Attr; format params attr-dict; }",
    style_does_not_fit => "op Get { attr n: I32Attr; format keyword($n) attr-dict; }",
    inner_of_an_unbracketed_attribute => "attribute A { param n: I32Attr; format `[` $n `]`; }
attribute B { param a: A; format `<` inner($a) `>`; }",
    reference_outside_custom => "op Neg { operand x: I32; format $x ref($x) attr-dict; }",
    reference_before_its_field => "op Neg { operand x: I32; format custom<Hook>(ref($x)) $x attr-dict; }",
    wrapped_without_terminator => "op Scope { region body; format wrapped($body) attr-dict; }",

    subscripts_of_a_set => "op At { attr set: IntegerSetAttr; operand xs: Variadic<Index>; format `[` subscripts($set, $xs) `]` attr-dict; }",
    filled_before_its_list => "op Run { attr a: DenseI64ArrayAttr; attr b: DenseI64ArrayAttr; format filled($a, 0, $b) $b attr-dict; }",
    dictionary_also_in_custom => "op Neg { operand x: I32; format custom<Hook>($x, attr-dict) attr-dict; }",

    no_dictionary => "op Neg { operand x: I32; format $x; }",
    two_dictionaries => "op Neg { operand x: I32; format attr-dict $x attr-dict-with-keyword; }",
    dictionary_in_a_group => "op Neg { operand x: Optional<I32>; format ($x^ attr-dict)?; }",

    group_without_anchor => "op Neg { operand x: Optional<I32>; format (`of` $x)? attr-dict; }",
    two_anchors => "op Add { operand x: Optional<I32>; operand y: Optional<I32>; format ($x^ `,` $y^)? attr-dict; }",
    anchor_outside_a_group => "op Neg { operand x: Optional<I32>; format $x^ attr-dict; }",
    literal_as_anchor => "op Neg { operand x: Optional<I32>; format (`of`^ $x)? attr-dict; }",
    required_anchor => "op Neg { operand x: I32; format (`of` $x^)? attr-dict; }",
    required_field_in_a_group => "op Add { operand x: Optional<I32>; attr n: I32Attr; format ($x^ `by` $n)? attr-dict; }",
    required_field_in_one_alternative => "op Neg { operand x: I32; format (`of` $x | `zero`) attr-dict; }",
    optional_attribute_outside_a_group => "op Tag { attr tag: Optional<StrAttr>; format $tag attr-dict; }",
    unit_attribute_outside_a_group => "op Div { attr exact: UnitAttr; format $exact attr-dict; }",

    clause_without_keyword => "op Neg { operand x: Optional<I32>; format oilist($x) attr-dict; }",
    clause_without_field => "op Run { format oilist(`fast`) attr-dict; }",
    clause_with_required_operand => "op Neg { operand x: I32; format oilist(`of` $x) attr-dict; }",
    clauses_share_a_keyword => "op Run { attr a: Optional<I32Attr>; attr b: Optional<StrAttr>;
format oilist(`with` $a | `with` $b) attr-dict; }",

    item_without_list => "op Run { format `(` each(`a`) `)` attr-dict; }",
    single_field_in_an_item => "op Run { operand xs: Variadic<I32>; operand y: I32; format each($xs `+` $y) attr-dict; }",
    each_in_an_item => "op Run { operand xs: Variadic<I32>; format each(`[` each($xs) `]`) attr-dict; }",
    take_outside_an_item => "op Run { operand xs: Variadic<I32>; attr n: I32Attr; format take($xs, $n) attr-dict; }",
    argument_after_its_region => "op Loop { region body; format $body arg($body, Index) attr-dict; }",
    argument_of_a_hooked_region => "op Loop { region body; format arg($body, Index) custom<Body>($body) attr-dict; }",
    argument_for_a_variadic => "op Loop { operand xs: Variadic<I32>; region body; format arg($body, $xs) `=` $xs $body attr-dict; }",
    argument_in_a_group => "op Loop { operand x: Optional<I32>; region body; format (arg($body, I32) `=` $x^)? `do` $body attr-dict; }",

    operand_not_printed => "op Add { operand lhs: I32; operand rhs: I32; format $lhs attr-dict; }",
    parameter_not_printed => "type Ptr { param to: AnyType; param space: I32Attr; format `<` $to `>`; }",
    printed_twice => "op Add { operand lhs: I32; operand rhs: I32; format $lhs `,` $rhs `,` operands attr-dict; }",
    fixed_and_printed => "op Get { attr n: I32Attr; format $n (`one` where $n = 1 | `many`) attr-dict; }",

    types_not_derivable => "op Add { let T: AnyType; operand lhs: T; operand rhs: T; result sum: T;
format $lhs `,` $rhs attr-dict; }",
    type_missing_in_one_form => "op Cast { operand x: AnyType; result r: AnyType;
format $x attr-dict `:` (type($x) | functional-type(operands, results)); }",
    type_known_too_late => "op Loop { operand x: AnyType; region body;
format arg($body, $x) `=` $x $body attr-dict `:` type($x); }",
    number_of_results_unknown => "op Fork { result rs: Variadic<I32>; format attr-dict; }",
    elements_without_a_type => "op Cases { attr values: AnyIntElementsAttr; format `[` each($values) `]` attr-dict; }",

    value_with_no_branch => "type Range { param lo: Optional<I32Attr>; param hi: Optional<I32Attr>;
format (`<` $lo^ (`,` $hi^)? `>`)?; }",
    case_with_no_branch => "enum Side { Left, Middle, Right }
type Arrow { param side: Side; format `<` (`l` where $side = Left | `r` where $side = Right) `>`; }",
    condition_on_a_whole_type => "type Width { param n: I32Attr; format `<` $n `>` where $n >= 1; }",
}

#[test]
fn too_many_ways_to_give_types() {
    let fields: String = (0..10).map(|n| format!("result r{n}: AnyType; ")).collect();
    let choice = |n| format!("(`a{n}` where type($r{n}) = I1 | `b{n}` where type($r{n}) = I8)\n");
    let choices: String = (0..10).map(choice).collect();
    insta::assert_snapshot!(diagnose(&format!(
        "op Wide {{ {fields} format\n{choices} attr-dict; }}"
    )));
}
