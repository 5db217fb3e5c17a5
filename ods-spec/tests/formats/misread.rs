//! Formats that are well formed, but that the parser could misread.

use crate::diagnose;

crate::snapshots! { diagnose:
    group_starts_like_what_follows => "op Route { operand from: I32; operand via: Optional<I32>; operand to: I32;
format $from (`,` $via^)? `,` $to attr-dict; }",
    adjacent_variadics => "op Two { operand first: Variadic<I32>; operand second: Variadic<I32>;
format `(` $first `,` $second `)` attr-dict; }",
    adjacent_optional_attributes => "op Range { attr lo: Optional<I32Attr>; attr hi: Optional<I32Attr>;
format ($lo^)? ($hi^)? attr-dict; }",
    adjacent_type_lists => "op Two { result a: Variadic<AnyType>; result b: AnyType;
format attr-dict `:` type($a) `,` type($b); }",
    alternatives_print_alike => "op Pick { attr n: I32Attr; result r: AnyType;
format attr-dict (`:` $n where type($r) = I32 | `:` $n where type($r) = I64); }",
    two_empty_alternatives => "op Pick { attr n: I32Attr;
format attr-dict (where $n = 1 | where $n = 2); }",
    keyword_is_also_a_type => "op Make { attr none: UnitAttr; result r: AnyType;
format (`none` $none^)? attr-dict type($r); }",
    keyword_is_also_a_case => "enum Mode { Fast, Slow }
op Run { attr mode: Optional<Mode>; attr fast: UnitAttr;
format ($mode^)? oilist(`fast` $fast) attr-dict; }",
    attribute_takes_the_colon => "op Tag { operand x: AnyType; attr tag: AnyAttr;
format $x `as` $tag attr-dict `:` type($x); }",
    qualified_attribute_takes_the_colon => "attribute Level { param n: I32Attr; }
op Tag { attr level: Level; result r: AnyType;
format qualified($level) `:` type($r) attr-dict; }",
    symbol_takes_two_colons => "op Use { attr scope: SymbolRefAttr; attr name: SymbolNameAttr;
format $scope `:` `:` $name attr-dict; }",
    type_takes_the_angle_bracket => "op Make { attr n: I32Attr; result r: AnyType;
format attr-dict type($r) `<` $n `>`; }",
    dictionary_before_region => "op Scope { region body;
format attr-dict $body; }",
    dictionary_before_attribute => "op Const { attr value: AnyAttr;
format attr-dict $value; }",
    optional_region_before_dictionary => "op Scope { region body;
format ($body^)? attr-dict; }",
    flags_take_the_comma => r#"flags Fast separator "," { None = 0, Nnan, Ninf }
attribute Math { param fast: Fast; param bits: I32Attr; }"#,
    flags_in_a_list => r#"flags Fast separator "," { None = 0, Nnan, Ninf }
attribute Steps { param steps: List<Fast>; format `<` $steps `>`; }"#,
    optional_list_without_brackets => "attribute A { param l: Optional<List<I32Attr>>; format `<` bare(struct(params)) `>`; }",
    bare_list_takes_the_comma => "attribute A { param l: List<I32Attr>; param n: I32Attr; format `<` bare(struct($l)) `,` $n `>`; }",
    flags_in_a_struct => r#"flags Fast separator "," { None = 0, Nnan, Ninf }
attribute Math { param fast: Fast; param bits: I32Attr; format `<` struct(params) `>`; }"#,
    stripped_body_takes_what_follows => "attribute Size { param n: I32Attr; param unit: Optional<StrAttr>; format $n ($unit^)?; }
op Alloc { attr size: Size; attr name: StrAttr;
format $size $name attr-dict; }",
    default_format_with_two_optional_parameters =>
        "type Range { param lo: I32Attr; param hi: Optional<I32Attr>; param step: Optional<I32Attr>; }",
    words_run_together => "op Glue { operand x: I32;
format $x `` `px` attr-dict; }",
    words_touch_across_a_group => "op Glue { attr wide: UnitAttr;
format `of` (`wide` $wide^ ` `)? `px` attr-dict; }",
    arrow_out_of_two_marks => "op Glue { format `<` `-` `>` attr-dict; }",
    stripped_body_takes_the_next_op => "attribute Size { param n: I32Attr; param unit: Optional<StrAttr>; format $n ($unit^)?; }
op Alloc { attr size: Size;
format attr-dict $size; }",
    dimensions_take_a_word => "type Grid { param sizes: List<I64Attr>; format `<` dimensions($sizes) `xy` `>`; }",
    word_touches_the_name => "op Glue { format `` `px` attr-dict; }",
    optional_tail_is_a_location => "op At { attr line: Optional<I32Attr>;
format attr-dict (`loc` `(` $line^ `)`)?; }",
    optional_tail_is_the_next_op => "op Set { operand x: Optional<I32>; attr to: Optional<StrAttr>;
format attr-dict ($x^ `=` $to)?; }",
    mixed_list_at_the_end => "op Slice { operand offsets: Variadic<Index>; attr fixed: DenseI64ArrayAttr;
format attr-dict mixed($offsets, $fixed); }",
    custom_directive_opens_a_last_group => "op Hooked { attr tag: Optional<AnyAttr>;
format attr-dict (custom<Tag>($tag)^)?; }",
    unbalanced_body => "type Ptr { param to: AnyType; format `<` `[` $to `>`; }",
    bracket_left_open => "type Ptr { param to: AnyType; format `<` $to; }",
    bracket_on_one_path => "type Ptr { param to: Optional<AnyType>; format (`<` $to^)? `>`; }",
}
