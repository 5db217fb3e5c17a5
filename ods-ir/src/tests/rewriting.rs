//! The greedy driver: folds, constants, dead code, and patterns of one's own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::dialect::AddOp;
use super::{assert_ir, assert_rewrites, find, function, new_op, parse, run_passes};
use crate::rewrite::{GreedyDriver, Outcome};
use crate::{Attribute, Location, Type};

fn constant(name: &str, value: i32) -> String {
    format!("%{name} = \"c.const\"() <{{value = {value} : i32}}> : () -> i32\n")
}

#[track_caller]
fn assert_canonical(before: &str, after: &str) {
    assert_rewrites("canonicalize{test-convergence}", before, after);
}

#[test]
fn folds_to_constants_and_values() {
    let body = r#"
        %3 = "k.add"(%one, %two) : (i32, i32) -> i32
        %0 = "k.add"(%3, %minus) : (i32, i32) -> i32
        %x = "k.add"(%0, %a) : (i32, i32) -> i32
        %y = "k.add"(%3, %b) : (i32, i32) -> i32
        "k.return"(%x, %y) : (i32, i32) -> ()"#;
    let after =
        r#"%y = "k.add"(%b, %three) : (i32, i32) -> i32  "k.return"(%a, %y) : (i32, i32) -> ()"#;
    assert_canonical(
        &(constant("one", 1) + &constant("two", 2) + &constant("minus", -3) + body),
        &(constant("three", 3) + after),
    );
}

#[test]
fn a_fold_that_cannot_be_materialized_leaves_no_trace() {
    let body = r#"%0:2 = "k.pair"() : () -> (i32, !t.number)  "k.return"(%0#0) : (i32) -> ()"#;
    let (mut ir, root) = parse(&function(body));
    assert_eq!(
        GreedyDriver::new().run(&mut ir, root).unwrap(),
        Outcome::Unchanged
    );
    assert_ir(&ir, root, &function(body));
}

#[test]
fn a_fold_sees_a_constant_that_was_edited_in_the_same_round() {
    let body = r#"%x = "k.add"(%five, %five) : (i32, i32) -> i32  "k.return"(%x) : (i32) -> ()"#;
    let (mut ir, root) = parse(&function(&(constant("five", 5) + body)));
    let [five, one] = [5, 1].map(|number| Attribute::integer(&ir, Type::I32, number));
    let driver = GreedyDriver::new().untyped_pattern(|rewriter, op| {
        let applies = rewriter.attribute(op, "value") == Some(five);
        if applies {
            rewriter.set_attribute(op, "value", one);
        }
        applies
    });
    driver.run(&mut ir, root).unwrap();
    let after = constant("two", 2) + r#""k.return"(%two) : (i32) -> ()"#;
    assert_ir(&ir, root, &function(&after));
}

#[test]
fn a_fold_must_cover_every_result() {
    let (mut ir, root) = parse(r#"%0 = "k.pair"() : () -> i32"#);
    let errors = GreedyDriver::new().run(&mut ir, root).unwrap_err();
    assert_eq!(
        errors[0].message(),
        "'k.pair' op has 1 results, but its fold hook gave 2"
    );
}

#[test]
fn an_op_does_not_fold_to_itself() {
    let text = constant("zero", 0)
        + r#"%0 = "k.add"(%0, %zero) : (i32, i32) -> i32  "t.use"(%0) : (i32) -> ()"#;
    let (ir, root) = run_passes("canonicalize", &text);
    assert_ir(&ir, root, &text);
}

#[test]
fn constants_that_move_go_first_and_equal_ones_merge() {
    let [one, two, three, four] = [1, 2, 3, 4].map(|n| constant(&format!("c{n}"), n));
    let (effect, again) = ("\"t.effect\"() : () -> ()\n", constant("again", 1));
    let end = |last| {
        format!(r#""k.return"(%c1, %c2, %c3, %c4, {last}) : (i32, i32, i32, i32, i32) -> ()"#)
    };
    assert_canonical(
        &format!("{one}{two}{effect}{three}{again}{four}{}", end("%again")),
        &format!("{four}{three}{one}{two}{effect}{}", end("%c1")),
    );
}

#[test]
fn constants_leave_only_regions_that_are_known_to_allow_it() {
    let (one, user) = (constant("c", 1), r#""t.use"(%c) : (i32) -> ()"#);
    let effect = r#""t.effect"() : () -> ()"#;
    let within =
        |holder: &str, ops: String| format!(r#""{holder}"() ({{ {ops} }}) : () -> ()  {effect}"#);
    assert_canonical(
        &within("k.scope", format!("{effect} {one} {user}")),
        &(one.clone() + &within("k.scope", format!("{effect} {user}"))),
    );
    for holder in ["k.island", "t.unregistered"] {
        assert_canonical(
            &within(holder, format!("{effect} {one} {user}")),
            &within(holder, format!("{one} {effect} {user}")),
        );
    }
}

#[test]
fn a_constant_loses_its_location_only_when_it_leaves_its_block() {
    let body = format!(
        r#""t.x"() : () -> () {} "t.use"(%c) : (i32) -> ()"#,
        constant("c", 1)
    );
    let has_location = |text: &str| {
        let (ir, root) = run_passes("canonicalize", text);
        ir.location(find(&ir, root, "c.const")) != Location::UNKNOWN
    };
    assert!(has_location(&body));
    assert!(!has_location(&format!(
        r#""k.scope"() ({{ {body} }}) : () -> ()"#
    )));
}

#[test]
fn only_pure_ops_are_dead() {
    let kept = r#"
        %1 = "t.unknown"() : () -> i32
        %2 = "k.scope"() ({ "t.effect"() : () -> ()  "k.return"(%a) : (i32) -> () }) : () -> i32
        "k.return"() : () -> ()"#;
    let dead = r#"
        %3 = "k.neg"(%a) : (i32) -> i32
        %4 = "k.scope"() ({ "k.return"(%3) : (i32) -> () }) : () -> i32"#;
    assert_canonical(&format!("{dead}{kept}"), kept);
}

#[test]
fn removes_unreachable_blocks_and_dead_cycles_through_arguments() {
    assert_canonical(
        r#"
          "k.br"(%a, %b)[^loop] : (i32, i32) -> ()
        ^loop(%dead: i32, %live: i32):
          %next = "k.neg"(%dead) : (i32) -> i32
          "k.switch"(%p, %next, %live, %next, %live)[^loop, ^exit]
            <{lists = array<i32: 2, 2>, operandSegmentSizes = array<i32: 1, 4>}> : (i1, i32, i32, i32, i32) -> ()
        ^unreachable:
          "t.br"(%next)[^unreachable, ^exit] : (i32) -> ()
        ^exit(%unused: i32, %out: i32):
          "k.return"(%out) : (i32) -> ()"#,
        r#"
          "k.br"(%b)[^loop] : (i32) -> ()
        ^loop(%live: i32):
          "k.switch"(%p, %live, %live)[^loop, ^exit]
            <{lists = array<i32: 1, 1>, operandSegmentSizes = array<i32: 1, 2>}> : (i1, i32, i32) -> ()
        ^exit(%out: i32):
          "k.return"(%out) : (i32) -> ()"#,
    );
}

const NEGATIONS: &str = r#"
    %0 = "k.neg"(%a) : (i32) -> i32
    %1 = "k.neg"(%0) : (i32) -> i32
    "k.return"(%1) : (i32) -> ()"#;

#[test]
fn hooks_run_only_when_asked_for() {
    for options in ["", "{top-down=false}"] {
        assert_rewrites(
            &format!("canonicalize{options}"),
            NEGATIONS,
            r#""k.return"(%a) : (i32) -> ()"#,
        );
    }
    let (mut ir, root) = parse(&function(NEGATIONS));
    assert_eq!(
        GreedyDriver::new().run(&mut ir, root).unwrap(),
        Outcome::Unchanged
    );
}

#[test]
fn what_a_pattern_builds_is_rewritten_in_the_same_round() {
    let (mut ir, root) = parse(&function(
        r#"%0 = "t.copy"(%a) : (i32) -> i32  %1 = "k.add"(%0, %b) : (i32, i32) -> i32
           "k.return"(%1) : (i32) -> ()"#,
    ));
    let driver = GreedyDriver::new()
        .max_rounds(1)
        .pattern(|rewriter, add: AddOp| {
            let add = add.id();
            // Goes around the rewriter, as a generated setter does.
            let zero =
                rewriter.create_constant(Attribute::integer(rewriter, Type::I32, 0), Type::I32);
            crate::Ir::set_operand(rewriter, add, 1, zero.unwrap());
            true
        });
    let driver = driver.untyped_pattern(|rewriter, op| {
        let ("t.copy", &[input]) = (rewriter.name(op), rewriter.operands(op)) else {
            return false;
        };
        let operands = [input, input];
        let add = new_op(rewriter, "k.add")
            .operands(&operands)
            .result_types(&[Type::I32]);
        let add = rewriter.create(add);
        rewriter.replace_with(add);
        true
    });
    assert_eq!(driver.run(&mut ir, root).unwrap(), Outcome::Unfinished);
    assert_ir(&ir, root, &function(r#""k.return"(%a) : (i32) -> ()"#));
}

#[test]
fn patterns_that_undo_each_other_end_with_a_message() {
    let rename = |from: &'static str, to: &'static str| {
        move |rewriter: &mut crate::rewrite::Rewriter<'_>, op| {
            let matches = rewriter.name(op) == from;
            if matches {
                let new = new_op(rewriter, to);
                let new = rewriter.create(new);
                rewriter.replace_with(new);
            }
            matches
        }
    };
    let driver = GreedyDriver::new().untyped_pattern(rename("t.x", "t.y"));
    let (mut ir, root) = parse(r#""t.x"() : () -> ()"#);
    let errors = driver
        .untyped_pattern(rename("t.y", "t.x"))
        .run(&mut ir, root)
        .unwrap_err();
    assert_eq!(
        errors.to_string().lines().next().unwrap(),
        "in.mlir:1:1: error: 't.x' op is still being rewritten after 10032 rewrites; \
         patterns may be undoing each other"
    );
}

#[test]
fn a_wide_op_is_not_read_again_after_each_change_to_an_operand() {
    let count = 2000;
    let ops: String = (0..count)
        .map(|n| format!("%v{n} = \"t.copy\"(%a) : (i32) -> i32\n"))
        .collect();
    let operands: Vec<_> = (0..count).map(|n| format!("%v{n}")).collect();
    let wide = format!(
        r#""t.wide"({}) : ({}) -> ()"#,
        operands.join(","),
        vec!["i32"; count].join(",")
    );
    let (mut ir, root) = parse(&function(&(ops + &wide)));
    let visits = AtomicUsize::new(0);
    let driver = GreedyDriver::new()
        .top_down(false)
        .untyped_pattern(|rewriter, op| {
            visits.fetch_add(usize::from(rewriter.name(op) == "t.wide"), Relaxed);
            let ("t.copy", &[input]) = (rewriter.name(op), rewriter.operands(op)) else {
                return false;
            };
            rewriter.replace_op(op, &[input]);
            true
        });
    assert_eq!(driver.run(&mut ir, root).unwrap(), Outcome::Converged);
    assert!((2..30).contains(&visits.load(Relaxed)), "{visits:?}");
}

#[test]
fn most_jumps_of_a_long_region_are_taken_after_its_other_ops() {
    let taken_before_the_end = |count: usize| {
        let jumps = (0..count).map(|n| format!("\"t.jump\"()[^b{n}] : () -> ()\n^b{n}:\n"));
        let body = String::from_iter(jumps) + "\"t.end\"() : () -> ()";
        let (mut ir, root) = parse(&format!("\"t.f\"() ({{\n{body}\n}}) : () -> ()"));
        let order = std::sync::Mutex::new(Vec::new());
        let record = |rewriter: &mut crate::rewrite::Rewriter<'_>, op| {
            order.lock().unwrap().push(rewriter.name(op).to_owned());
            false
        };
        GreedyDriver::new()
            .untyped_pattern(record)
            .run(&mut ir, root)
            .unwrap();
        let order = order.into_inner().unwrap();
        let is_jump = |name: &&String| *name == "t.jump";
        assert_eq!(order.iter().filter(is_jump).count(), count);
        order
            .iter()
            .take_while(|name| *name != "t.end")
            .filter(is_jump)
            .count()
    };
    assert_eq!(taken_before_the_end(10), 10);
    assert!(taken_before_the_end(1_000) < 100);
}

#[test]
fn an_unregistered_branch_keeps_the_arguments_of_its_successors() {
    let body = r#""t.br"(%p)[^left, ^join] : (i1) -> ()
        ^left: "k.br"(%a, %b)[^join] : (i32, i32) -> ()
        ^join(%x: i32, %y: i32): "k.return"(%y) : (i32) -> ()"#;
    assert_rewrites("canonicalize", body, body);
}

#[test]
fn a_fold_to_another_type_is_an_error_even_if_the_op_is_dead() {
    let zero = r#"%0 = "c.const"() <{value = 0 : i32}> : () -> i32"#;
    for (op, message) in [
        (
            r#"%1 = "k.add"(%a, %0) : (i32, i32) -> i8"#,
            "'k.add' op has result #0 of type 'i8', but its fold hook gave a value of type 'i32'",
        ),
        (
            r#"%1:2 = "k.pair"() : () -> (i32, i8)"#,
            "'k.pair' op has result #1 of type 'i8', but its fold hook gave a constant of type 'i32'",
        ),
    ] {
        let (ir, root) = parse(&function(&format!("{zero} {op} \"k.return\"() : () -> ()")));
        let errors = crate::rewrite::check_hooks(&ir, root).unwrap_err();
        assert_eq!(errors[0].message(), message);
    }
    let (mut ir, root) = parse(r#"%0:2 = "k.pair"() : () -> (i32, i8)"#);
    assert!(GreedyDriver::new().run(&mut ir, root).is_err());
}

#[test]
fn a_pattern_that_declines_may_leave_no_edit() {
    type Edit = fn(&mut crate::rewrite::Rewriter<'_>, crate::OpId);
    let run = |edit: Edit| {
        let (mut ir, root) = parse(r#""t.x"() {a} : () -> ()  "t.y"() : () -> ()"#);
        let driver = GreedyDriver::new().untyped_pattern(|rewriter, op| {
            if rewriter.name(op) == "t.x" {
                edit(rewriter, op);
            }
            false
        });
        driver
            .run(&mut ir, root)
            .map_err(|errors| errors[0].message().to_owned())
    };
    let edits: [Edit; 6] = [
        |r, op| r.set_attribute(op, "b", Attribute::UNIT),
        |r, op| r.set_location(op, crate::Location::UNKNOWN),
        |r, op| r.erase_op(op),
        |r, op| r.detach_op(op),
        |r, op| _ = r.insert_clone(op, &mut crate::Mapping::new()),
        |r, op| {
            let next = r.next_op(op).unwrap();
            r.move_op_after(op, next);
        },
    ];
    let message = "a pattern for 't.x' changed the IR, and then returned `false`";
    for edit in edits {
        assert_eq!(run(edit), Err(message.to_owned()));
    }
    let harmless: Edit = |r, op| {
        r.set_attribute(op, "a", Attribute::UNIT);
        let trial = r.insert_clone(op, &mut crate::Mapping::new());
        r.erase_op(trial);
    };
    assert_eq!(run(harmless), Ok(Outcome::Unchanged));
}

#[test]
fn a_chain_that_is_replaced_from_its_end_moves_each_use_a_few_times() {
    let count = 4_000;
    let link = |n: usize| {
        let next = n + 1;
        format!("%v{next} = \"t.copy\"(%v{n}) : (i32) -> i32 \"t.use\"(%v{next}) : (i32) -> ()\n")
    };
    let chain = String::from_iter((0..count).map(link));
    let (mut ir, root) = parse(&format!("%v0 = \"t.def\"() : () -> i32\n{chain}"));
    let moves = AtomicUsize::new(0);
    let driver = GreedyDriver::new()
        .top_down(false)
        .untyped_pattern(|rewriter, op| {
            let ("t.copy", &[input]) = (rewriter.name(op), rewriter.operands(op)) else {
                return false;
            };
            moves.fetch_add(rewriter.uses(rewriter.results(op)[0]).count(), Relaxed);
            rewriter.replace_op(op, &[input]);
            true
        });
    driver.run(&mut ir, root).unwrap();
    assert_eq!(ir.walk(root, crate::Order::Pre).count(), count + 2);
    assert!(moves.load(Relaxed) < 30 * count, "{moves:?}");
}
