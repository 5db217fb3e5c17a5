//! The dialect that says what its ops mean, and what the IR answers about them.

use ods_ir::hooks::{Choose, Effects, Speculate};
use ods_ir::meaning::{Destination, Effect, EffectKind, EffectTarget};
use ods_ir::{Context, Ir, OpId, Order, Source, SymbolTables};

#[derive(ods_ir::Dialect)]
#[ods(spec = "meant.ods")]
pub(crate) struct Meant;

impl Effects for PeekOp {
    fn effects(self, ir: &Ir, effects: &mut Vec<Effect>) {
        if self.volatile(ir) {
            effects.push(Effect::new(
                EffectKind::Write,
                EffectTarget::Value(self.cell(ir)),
            ));
        }
    }
}

impl Speculate for ShareOp {
    fn is_speculatable(self, ir: &Ir) -> bool {
        self.by(ir) != 0
    }
}

impl Choose for PickOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let which = usize::try_from(ir.constant(self.which(ir))?.as_i64(ir)?).ok()?;
        self.cases(ir).get(which).copied().map(Destination::Region)
    }
}

fn context(is_loaded: bool) -> Context {
    let mut context = Context::new();
    if is_loaded {
        context
            .load([ods_ir::load::Spec::new(
                "meant.ods",
                include_str!("meant.ods"),
            )])
            .unwrap();
    } else {
        context.register::<Meant>();
    }
    context.allow_unregistered_dialects(true);
    context
}

/// The IR, and the ops directly in its module.
fn parsed(is_loaded: bool, text: &str) -> (Ir, Vec<OpId>) {
    let (ir, module) = Ir::parse(context(is_loaded).into(), Source::new("in", text)).unwrap();
    let ops = ir
        .walk(module, Order::Pre)
        .filter(|&op| ir.parent_op(op) == Some(module));
    let ops = ops.collect();
    (ir, ops)
}

#[test]
fn effects_decide_what_may_be_erased_and_hoisted() {
    let text = r#"
        %cell = "meant.new"() : () -> index
        %0 = "meant.load"(%cell) : (index) -> i32
        meant.print %0 : i32
        "meant.release"(%cell) <{pool = @p}> : (index) -> ()
        %1 = "meant.peek"(%cell) : (index) -> i32
        %2 = "meant.peek"(%cell) <{volatile}> : (index) -> i32
        %3 = "meant.share"() <{by = 0 : i32}> : () -> i32
        %4 = "meant.share"() <{by = 2 : i32}> : () -> i32
        "meant.pick"(%cell) ({ %5 = "meant.load"(%cell) : (index) -> i32 meant.give }) : (index) -> ()
        "meant.pick"(%cell) ({ meant.give }) : (index) -> ()
        "t.unknown"() : () -> ()"#;
    // A loaded dialect has no hooks, and assumes the worst.
    for (is_loaded, expected) in [
        (false, "e e w w e w ep eps e eps w"),
        (true, "e e w w w w ep ep e eps w"),
    ] {
        let (ir, ops) = parsed(is_loaded, text);
        let letters = |&op: &OpId| {
            let answers = [
                ir.is_erasable(op),
                ir.may_write(op),
                ir.is_pure(op),
                ir.is_speculatable(op),
            ];
            let letters = "ewps".chars().zip(answers).filter(|pair| pair.1);
            letters.map(|pair| pair.0).collect::<String>()
        };
        assert_eq!(Vec::from_iter(ops.iter().map(letters)).join(" "), expected);
        let console = EffectTarget::Resource(ir.identifier("meant.Console"));
        assert_eq!(
            ir.effects(ops[2]).unwrap()[0],
            Effect::new(EffectKind::Write, console)
        );
        let kinds = ir
            .effects(ops[3])
            .unwrap()
            .into_iter()
            .map(|effect| effect.kind);
        assert!(kinds.eq([EffectKind::Free, EffectKind::Write, EffectKind::Read]));
        assert_eq!(ir.effects(ops[10]), None);
    }
}

#[test]
fn a_call_has_a_callee_and_arguments() {
    let text = r#"
        meant.routine private @f(i8, i8)
        %0:2 = "t.values"() : () -> (index, i8)
        "meant.spawn"(%0#0, %0#1, %0#1) <{task = @f}> : (index, i8, i8) -> ()"#;
    let (ir, ops) = parsed(false, text);
    let call = ir.call(ops[2]).unwrap();
    assert_eq!(
        (call.operands, call.results, call.is_checked),
        (1..3, 0..0, false)
    );
    assert_eq!(ir.callee(ops[2], &mut SymbolTables::new()), Some(ops[0]));
    assert_eq!(ir.call(ops[1]), None);
}

#[test]
fn flow_joins_values_and_finds_loops() {
    let text = r#"
        %0 = "t.value"() : () -> i8
        %1 = "meant.until"(%0) ({ ^test(%a: i8): meant.give }, { ^step(%b: i8): meant.give %b : i8 }) : (i8) -> i8"#;
    for is_loaded in [false, true] {
        let (ir, ops) = parsed(is_loaded, text);
        let regions = ir.regions(ops[1]);
        let [a, b] = [0, 1].map(|at| ir.arguments(ir.entry_block(regions[at]).unwrap())[0]);
        let [init, result] = [0, 1].map(|at| ir.results(ops[at])[0]);
        let edges = ir.flow(ops[1]).unwrap().edges;
        let pairs = edges.iter().map(|edge| (edge.sources[0], edge.targets[0]));
        assert!(pairs.eq([(init, a), (a, b), (a, result), (b, a)]));
        assert_eq!(ir.loop_regions(ops[1]), regions);
    }
}

#[test]
fn calls_returns_and_flow_are_verified() {
    for (text, message) in [
        (
            "meant.invoke @none() : () -> ()",
            "'none' does not reference a valid function",
        ),
        (
            "meant.routine @f(i8) meant.invoke @f() : () -> ()",
            "incorrect number of operands",
        ),
        (
            "meant.routine @f() -> i8 { meant.give }",
            "enclosing function (@f) returns 1",
        ),
        (
            r#"%n = "t.n"() : () -> index
            %0 = "meant.repeat"(%n, %n) ({ ^a(%i: index, %x: i8): meant.give %x : i8 }) : (index, index) -> index"#,
            "0-th init and 0-th region iter_arg have different type: 'index' != 'i8'",
        ),
        (
            r#"%n = "t.n"() : () -> index
            "meant.pick"(%n) ({ meant.give }, { meant.give %n : index }) : (index) -> ()"#,
            "from Operation meant.give to parent: region branch point has 1 operands",
        ),
    ] {
        for is_loaded in [false, true] {
            let parsed = Ir::parse(context(is_loaded).into(), Source::new("in", text));
            let errors = parsed
                .and_then(|(ir, module)| ir.verify(module))
                .unwrap_err()
                .to_string();
            assert!(errors.contains(message), "{errors}");
        }
    }
}

#[test]
fn random_ops_follow_their_calls_and_flow() {
    let coverage = ods_ir::testing::check_random_ops::<Meant>(&Context::new(), 0..4).unwrap();
    assert!(coverage.ops_without_instance().is_empty(), "{coverage}");
}
