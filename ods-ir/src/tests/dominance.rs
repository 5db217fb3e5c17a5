//! Dominance, against its definition and across regions.

use proptest::prelude::*;

use super::{check_property, context, find, function, new_op, parse};
use crate::{Builder, Dominance, Ir, Location};

/// Which blocks a search from block 0 reaches without entering `removed`.
fn reachable(edges: &[Vec<usize>], removed: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != removed && !std::mem::replace(&mut seen[block], true) {
            pending.extend(&edges[block]);
        }
    }
    seen
}

#[test]
fn a_block_dominates_those_that_its_removal_cuts_off() {
    let context = context();
    let graphs = (1..24_usize)
        .prop_flat_map(|size| prop::collection::vec(prop::collection::vec(0..size, 1..4), size));
    check_property(600, graphs, |edges| {
        let mut ir = Ir::new(context.clone());
        let region = ir.create_region();
        let blocks: Vec<_> = edges
            .iter()
            .map(|_| ir.add_block(region, &[], Location::UNKNOWN))
            .collect();
        for (&block, targets) in blocks.iter().zip(&edges) {
            let targets: Vec<_> = targets.iter().map(|&target| blocks[target]).collect();
            let branch = new_op(&ir, "t.br").successors(&targets);
            Builder::at_end(&mut ir, block).create(branch);
        }

        let mut dominance = Dominance::new();
        let all = reachable(&edges, None);
        let without: Vec<_> = (0..edges.len())
            .map(|a| reachable(&edges, Some(a)))
            .collect();
        for (b, &block) in blocks.iter().enumerate() {
            assert_eq!(dominance.is_reachable(&ir, block), all[b]);
            for a in 0..blocks.len() {
                assert_eq!(
                    dominance.block_dominates(&ir, blocks[a], block),
                    !without[a][b]
                );
            }
            // The nearest dominator is the one that cuts off the fewest blocks.
            let strict = (0..blocks.len()).filter(|&a| all[b] && a != b && !without[a][b]);
            let nearest = strict.max_by_key(|&a| without[a].iter().filter(|&&seen| seen).count());
            assert_eq!(
                dominance.immediate_dominator(&ir, block),
                nearest.map(|a| blocks[a])
            );
        }
    });
}

#[test]
fn ops_dominate_into_regions_and_everywhere_in_a_graph() {
    let (ir, root) = parse(&function(
        r#""t.first"() : () -> ()
           "k.graph"() ({ "t.x"() : () -> ()  "t.y"() : () -> () }) : () -> ()
           "t.last"() : () -> ()"#,
    ));
    let mut dominance = Dominance::new();
    for (a, b, expected) in [
        ("t.first", "t.last", true),
        ("t.last", "t.first", false),
        ("t.first", "t.first", false),
        ("t.first", "t.x", true),
        ("t.last", "t.x", false),
        ("k.graph", "t.x", false),
        ("t.x", "t.last", false),
        ("t.y", "t.x", true),
        ("t.x", "t.x", true),
    ] {
        let found = dominance.op_dominates(&ir, find(&ir, root, a), find(&ir, root, b));
        assert_eq!(found, expected, "{a} over {b}");
    }
}
