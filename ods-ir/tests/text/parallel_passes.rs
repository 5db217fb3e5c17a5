//! Nested pipelines on several threads give what they give on one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use ods_ir::pass::{Cse, Pass, PassManager};
use ods_ir::{Attribute, Context, Diagnostic, Diagnostics, Ir, OpId, Order, Source, Type};

#[derive(ods_ir::Dialect)]
#[ods(
    local_hooks,
    inline = r#"
    dialect job;
    op Task: IsolatedFromAbove, NoTerminator { region body; }
    op Step: Pure { attr cost: I32Attr; result done: I32; }
"#
)]
struct Job;

mod unpromised {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect other;")]
    pub struct Other;
}

/// Does to each task what its attribute `asks` for, and counts its ops.
#[derive(Clone, Default)]
struct Obey {
    is_fork: bool,
    a_fork_has_run: Arc<AtomicBool>,
    has_no_fork: bool,
}

impl Pass for Obey {
    fn name(&self) -> &'static str {
        "obey"
    }

    fn description(&self) -> &'static str {
        "Do as asked"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        let fork = Self {
            is_fork: true,
            ..self.clone()
        };
        (!self.has_no_fork).then(|| Box::new(fork) as _)
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, report: &mut Diagnostics) -> Result<(), Diagnostics> {
        self.a_fork_has_run
            .fetch_or(self.is_fork, Ordering::Relaxed);
        let count = ir.walk(op, Order::Pre).count() as i64;
        ir.set_attribute(op, "count", Attribute::integer(ir, Type::I32, count));
        let asks = ir.attribute(op, "asks").and_then(|asks| asks.as_str(ir));
        match asks {
            Some("warn") => report.push(Diagnostic::warning(ir.location(op), "as asked")),
            Some("fail") => return Err(ir.op_error(op, "fails as asked").into()),
            Some("spoil") => {
                let step = ir.find_all::<StepOp>(op, Order::Pre)[0];
                ir.remove_attribute(step.id(), "cost");
            }
            Some("look back") => {
                let earlier = ir
                    .previous_op(op)
                    .and_then(|other| ir.attribute(other, "count"));
                ir.set_attribute(
                    op,
                    "earlier",
                    earlier.unwrap_or(Attribute::string(ir, "none")),
                );
            }
            Some("erase next") => ir
                .next_op(op)
                .into_iter()
                .for_each(|next| ir.erase_op(next)),
            _ => {}
        }
        Ok(())
    }
}

/// 300 tasks of about 80 ops, of which every `period`th asks for something.
fn tasks(asks: &str, period: usize) -> String {
    let task = |number: usize| {
        let steps = (0..70 + number % 20).map(|at| {
            format!(
                "  %{at} = \"job.step\"() <{{cost = {} : i32}}> : () -> i32\n",
                at % 7
            )
        });
        let asks = if number % period == period - 1 {
            asks
        } else {
            ""
        };
        format!(
            "\"job.task\"() ({{\n{}  \"t.use\"(%1, %8, %{}) : (i32, i32, i32) -> ()\n}}) {{asks = {asks:?}}} : () -> ()\n",
            String::from_iter(steps),
            number % 70,
        )
    };
    (0..300).map(task).collect()
}

/// What comes of `obey, cse, obey`, and whether a fork took part.
fn outcome(text: &str, pass: Obey, prepare: fn(&mut Context)) -> (String, bool) {
    let mut context = Context::new();
    context.register::<Job>();
    context.allow_unregistered_dialects(true);
    prepare(&mut context);
    let (mut ir, module) = Ir::parse(context.into(), Source::new("in.mlir", text)).unwrap();
    ir.verify(module).unwrap();
    let held = ir.find_all::<TaskOp>(module, Order::Pre)[3];
    let mut passes = PassManager::new();
    passes
        .nest("job.task")
        .add(pass.clone())
        .add(Cse::default())
        .add(pass.clone());
    let (Ok(said) | Err(said)) = passes.run(&mut ir, module);
    assert!(ir.attribute(held.id(), "count").is_some());

    (
        format!("{said}\n{}", ir.display(module)),
        pass.a_fork_has_run.load(Ordering::Relaxed),
    )
}

#[test]
fn threads_change_neither_the_ir_nor_the_diagnostics() {
    let has_threads = thread::available_parallelism().unwrap().get() > 1;
    for (asks, period, sign) in [
        ("", 1, "count = 4 : i32"),
        ("warn", 100, "warning: as asked"),
        ("fail", 100, "fails as asked"),
        ("spoil", 100, "requires attribute 'cost'"),
        ("look back", 100, "earlier = 4 : i32"),
        ("look back", 2, "earlier = 4 : i32"),
        ("erase next", 70, "erase next"),
    ] {
        let text = tasks(asks, period);
        let threaded = outcome(&text, Obey::default(), |_| {});
        let single = outcome(&text, Obey::default(), |context| {
            context.allow_threads(false)
        });
        assert!(threaded.0 == single.0 && single.0.contains(sign), "{asks}");
        assert_eq!((threaded.1, single.1), (has_threads, false), "{asks}");
    }
}

#[test]
fn threads_need_a_promise_from_each_pass_and_each_dialect() {
    let text = tasks("", 1);
    let unforked = Obey {
        has_no_fork: true,
        ..Obey::default()
    };
    assert!(!outcome(&text, unforked, |_| {}).1);
    assert!(
        !outcome(
            &text,
            Obey::default(),
            Context::register::<unpromised::Other>
        )
        .1
    );
}
