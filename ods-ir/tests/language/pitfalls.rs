//! Formats that ODS accepts and then gets wrong, and that work here. The checker's own tests have
//! those that are refused.

use ods_ir::{Builder, Ir};

#[derive(ods_ir::Dialect)]
#[ods(inline = r#"
    dialect pit;
    op Clamp {
        operand x: I32;
        attr lo: Optional<I32Attr>;
        attr hi: Optional<I32Attr>;
        format $x (`,` `lo` $lo^)? (`,` `hi` $hi^)? attr-dict;
    }
    op Both {
        operand first: Variadic<I32>;
        operand second: Variadic<I32>;
        format operands prop-dict attr-dict;
    }
    op Wait {
        operand chan: Optional<I32>;
        operand limit: Optional<I32>;
        format (`on` $chan^ (`upto` $limit^)?)? attr-dict;
    }
    op Tag {
        attr tag: I32Attr;
        format $tag attr-dict;
    }
    op Keywords {
        operand type: I32;
        attr match: I32Attr;
        attr self: I32Attr;
        attr default: I32Attr = 1;
        format $type $match $self attr-dict;
    }
    op Hint {
        operand first: Optional<AnyType>;
        operand second: I32;
        format $first (`,` type($first)^)? $second `done` attr-dict;
    }
    op Origin {
        attr place: LocationAttr;
    }
    op Trailing {
        operand values: Variadic<I32>;
        format attr-dict $values;
    }
    op Word {
        attr word: Optional<StrAttr>;
        attr text: Optional<StrAttr>;
        format attr-dict (keyword($word)^)? ($text^)?;
    }
"#)]
pub(crate) struct Pitfalls;

/// Asserts that ops which may use `%0` print as they are written.
#[track_caller]
fn prints_back(ops: &str) {
    let ops = ops.replace('\n', "\n  ");
    let text = format!("module {{\n  %0 = \"t.value\"() : () -> i32\n  {ops}\n}}\n\n");
    assert_eq!(crate::run(&[], &text), Ok(text));
}

#[test]
fn the_second_token_decides() {
    prints_back("pit.clamp %0, hi 2\npit.clamp %0, lo 1\npit.clamp %0, lo 1, hi 2\npit.clamp %0");
}

#[test]
fn segment_sizes_are_read_from_the_properties() {
    prints_back("pit.both %0, %0, %0 <{operandSegmentSizes = array<i32: 2, 1>}>");
}

#[test]
fn an_operand_that_no_group_would_print_forces_the_generic_form() {
    prints_back("\"pit.wait\"(%0) <{operandSegmentSizes = array<i32: 0, 1>}> : (i32) -> ()");
    prints_back("pit.wait on %0 upto %0\npit.wait on %0\npit.wait");
}

#[test]
fn an_attribute_may_not_be_given_twice() {
    let error = crate::run(&[], "pit.tag 1 {tag = 2 : i32}").unwrap_err();
    assert!(
        error.contains("1:1: error: custom op 'pit.tag' attribute 'tag' occurs more than once"),
        "{error}"
    );
}

#[test]
fn fields_may_be_rust_keywords() {
    let mut ir = Ir::new(crate::context());
    let b = &mut Builder::new(&mut ir);
    let block = b.create_block();
    let value = b.add_argument(block, ods_ir::Type::I32, ods_ir::Location::UNKNOWN);
    let op = KeywordsOp::new(b, value, 2, 3);
    assert_eq!(
        (op.r#type(b), op.r#match(b), op.self_(b), op.default(b)),
        (value, 2, 3, 1)
    );
}

#[test]
fn an_empty_tail_leaves_the_next_op_alone() {
    prints_back(
        "pit.trailing \n%1:2 = \"t.two\"() : () -> (i32, i32)\npit.trailing %1#0, %1#1\n%2 = \"t.one\"() : () -> i32",
    );
    prints_back(
        "pit.word\npit.word\n\"t.next\"() : () -> ()\npit.word\nmodule {\n}\npit.word module \"text\"",
    );
}

#[test]
fn a_result_number_belongs_to_its_value() {
    prints_back("%1:2 = \"t.two\"() : () -> (f32, i32)\npit.hint %1#0, f32 %1#1 done");
}

#[test]
fn a_location_in_a_property_gets_an_alias() {
    let text =
        "#loc = loc(\"a\":1:2)\nmodule {\n  \"pit.origin\"() <{place = #loc}> : () -> ()\n}\n\n";
    assert_eq!(crate::run(&[], text).as_deref(), Ok(text));
}

mod boxing {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect boxing;
        type Box { param element: AnyInteger; }
        op Wrap { let T: AnyType; operand x: T; result boxed: Box<T>; }")]
    pub(super) struct Boxing;
}

#[test]
fn a_result_type_that_the_builder_cannot_make_is_named() {
    let mut context = ods_ir::Context::new();
    context.register::<boxing::Boxing>();
    context.allow_unregistered_dialects(true);
    let source = ods_ir::Source::new("in.mlir", "%x = \"t.x\"() : () -> f32");
    let (mut ir, module) = Ir::parse(context.into(), source).unwrap();
    let last = ir.walk(module, ods_ir::Order::Pre).last().unwrap();
    let x = ir.results(last)[0];
    boxing::WrapOp::new(&mut Builder::after(&mut ir, last), x);
    let errors = ir.verify(module).unwrap_err();
    assert_eq!(
        errors.iter().next().unwrap().message(),
        "'boxing.wrap' op cannot make the type of 'boxed': parameter 'element' of 'boxing.box' must be integer, but got 'f32'"
    );
}
