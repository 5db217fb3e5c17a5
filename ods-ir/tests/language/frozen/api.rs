//! Uses each kind of generated item as an author would.

use ods_ir::builtin::ModuleOp;
use ods_ir::{Attribute, Builder, DYNAMIC, Dialect, Ir, Op, Type, Value};

use super::base::{BoxType, Cheap, Costed, EndOp, Level, TokenType};
use super::every::*;

/// Builds in a module whose ops may use an `i32`, and gives the text of what `build` adds.
fn built(build: impl FnOnce(&mut Builder<'_>, Value)) -> String {
    let mut ir = Ir::new(crate::context());
    let module = ModuleOp::new(&mut Builder::new(&mut ir));
    let body = module.body(&ir).unwrap();
    let builder = &mut Builder::at_end(&mut ir, body);
    let seven = Attribute::integer(builder, Type::I32, 7);
    let seven = ConstOp::new(builder, seven).number(builder);
    build(builder, seven);
    ir.verify(module.id()).unwrap();
    let text = ir.display(module.id()).to_string();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    lines[2..lines.len() - 1].join("\n")
}

#[test]
fn names() {
    assert_eq!(
        (Every::NAME, AddOp::NAME, Double::NAME),
        ("every", "every.add", "every.twice")
    );
}

#[test]
fn builders_infer_result_types() {
    let text = built(|b, k| {
        let sum = AddOp::new(b, k, k).sum(b);
        LessOp::new(b, sum, k);
        Double::new(b, sum);
    });
    let expected =
        "%0 = every.add %k, %k : i32\n%1 = every.less %0, %k : i32\n%2 = every.twice %0 : i32";
    assert_eq!(text, expected);
}

#[test]
fn setters_keep_segment_sizes_right() {
    let text = built(|b, k| {
        let flat = FlatOp::new(b, &[k], &[]);
        flat.set_right(b, &[k, k]);
        assert_eq!((flat.left(b).len(), flat.right(b).len()), (1, 2));
        let groups = GroupsOp::new(b, &[&[k]], &[], &[Type::I1]);
        groups.set_groups(b, &[&[], &[k, k]]);
        assert_eq!(groups.groups(b), [&[][..], &[k, k]]);
        assert_eq!((groups.low(b).len(), groups.high(b).len()), (0, 1));
    });
    let expected = "every.flat(%k, %k, %k) <{operandSegmentSizes = array<i32: 1, 2>}>\n\
                    %high = every.groups[(), (%k, %k)] : [(), (i32, i32)] -> () (i1)";
    assert_eq!(text, expected);
}

#[test]
fn optional_and_default_attributes() {
    let text = built(|b, k| {
        let op = OptionsOp::new(b, &[], None);
        assert_eq!(
            (op.mode(b), op.level(b), op.eager(b)),
            (Mode::Sync, None, false)
        );
        assert_eq!(
            (op.scale(b), op.tries(b), op.note(b), op.limit(b)),
            (1.5, 3, None, None)
        );
        op.set_mode(b, Mode::Odd);
        op.set_level(b, Some(Level::High));
        op.set_eager(b, true);
        op.set_even(b, Some(4));
        op.set_note(b, Some("hi"));
        op.set_limit(b, Some(k));
        assert_eq!((op.mode(b), op.note(b).as_deref()), (Mode::Odd, Some("hi")));
        assert_eq!(op.even_attr(b), Some(Attribute::integer(b, Type::I32, 4)));
    });
    let expected = r#"every.options limit %k mode "not a word" level high eager note "hi" attributes {even = 4 : i32}"#;
    assert_eq!(text, expected);
}

#[test]
fn attributes_have_rust_types() {
    let text = built(|b, _| {
        let extent = ExtentAttr::new(b, Some(&[2, DYNAMIC])).unwrap();
        let (list, access) = ([Attribute::UNIT], Access::READ | Access::RUN);
        let op = ValuesOp::new(
            b,
            true,
            200,
            -1,
            "a",
            "f",
            Type::F32,
            &[1, 2],
            &list,
            access,
            extent,
            -1,
        );
        assert_eq!(
            (op.flag(b), op.count(b), op.size(b), op.bits(b)),
            (true, 200_u8, -1_i64, -1_i16)
        );
        assert_eq!(
            (&*op.text(b), &*op.target(b), op.held(b)),
            ("a", "f", Type::F32)
        );
        assert_eq!(
            (op.sizes(b), op.list(b), op.access(b)),
            (&[1, 2][..], &list[..], access)
        );
        assert_eq!(op.extent(b).sizes(b), Some(vec![2, DYNAMIC]));
    });
    let expected = r#"every.values true 200 -1 "a" @f(f32) [1, 2] and [unit](read, run) #every.extent<2x?> 65535"#;
    assert_eq!(text, expected);
}

#[test]
fn regions_and_their_arguments() {
    let text = built(|b, k| {
        let one = Attribute::integer(b, Type::INDEX, 1);
        let invalid = ConstOp::new(b, one);
        assert!(b.verify(invalid.id()).is_err());
        let repeat = LoopOp::new(b, invalid.number(b), &[], &[]);
        assert_eq!((repeat.step(b), repeat.carried(b)), (None, &[][..]));
        b.erase_op(repeat.id());
        b.erase_op(invalid.id());
        let scope = ScopeOp::new(b, &[Type::I32]);
        let body = b.entry_block(scope.body(b)).unwrap();
        b.within(body, |b| EndOp::new(b, &[k]));
        assert_eq!(CasesOp::new(b, 2).others(b).len(), 2);
    });
    assert_eq!(
        text,
        "%0 = every.scope {\nbase.end %k : i32\n}\nevery.cases {\n}, {\n}, {\n}"
    );
}

#[test]
fn types_and_attributes() {
    let ctx = &crate::context();
    let boxed = BoxType::new(ctx, Type::F32).unwrap();
    assert_eq!(
        BoxType::cast(ctx, boxed.into()).map(|found| found.element(ctx)),
        Some(Type::F32)
    );
    assert_eq!(BoxType::cast(ctx, TokenType::new(ctx).into()), None);
    let row = RowType::new(ctx, &[Type::I1, boxed.into()]).unwrap();
    assert_eq!(
        Type::from(row).display(ctx).to_string(),
        "!every.row<i1, !base.box<f32>>"
    );

    let refusal = |error: ods_ir::InvalidParameters| error.to_string();
    assert_eq!(
        RangeAttr::new(ctx, 2, 1, 1, None).map_err(refusal),
        Err("the range is empty".into())
    );
    assert_eq!(
        PairType::new(ctx, Type::I1, Type::INDEX).map_err(refusal),
        Err("parameter 'second' of 'every.two' must be number, but got 'index'".into()),
    );
    assert_eq!(
        TreeAttr::new(ctx, "two words", &[]).map_err(refusal),
        Err("'every.tree' requires that the format can spell `label`".into()),
    );
}

#[test]
fn enums_and_flags() {
    assert_eq!(Mode::ALL, [Mode::Sync, Mode::Async, Mode::Odd]);
    assert_eq!((Mode::Odd.value(), Mode::Async.keyword()), (7, "async"));
    assert_eq!(
        (Mode::from_value(1), Mode::from_value(2)),
        (Some(Mode::Async), None)
    );
    assert_eq!((Access::ALL.bits(), Access::from_bits(8)), (7, None));
    assert!(
        Access::ALL.contains(Access::READ | Access::RUN) && !Access::READ.contains(Access::ALL)
    );
    assert_eq!(
        (Access::ALL & Access::WRITE, Access::default()),
        (Access::WRITE, Access::NONE)
    );
    assert_eq!(
        format!("{}; {}", Access::READ | Access::WRITE, Access::ALL),
        "read, write; all"
    );
}

#[test]
fn traits_and_interfaces_are_reached_from_any_op() {
    built(|b, k| {
        let ops = [
            NegateOp::new(b, k).id(),
            Double::new(b, k).id(),
            AddOp::new(b, k, k).id(),
        ];
        assert_eq!(ops.map(|op| b.has_trait::<Cheap>(op)), [true, false, false]);
        let cost = |op| b.interface::<dyn Costed>(op).map(|op| op.cost(b));
        assert_eq!(ops.map(cost), [Some(32), Some(2), None]);
    });
}

#[test]
fn a_malformed_op_cannot_be_cast() {
    built(|b, k| {
        let op = AddOp::new(b, k, k).id();
        b.set_operands(op, &[k]);
        assert!(b.is::<AddOp>(op) && b.cast::<AddOp>(op).is_none());
        assert!(b.display(op).to_string().contains("\"every.add\"("));
        b.erase_op(op);
    });
}
