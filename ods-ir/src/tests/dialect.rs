//! The dialect `k`: one op for each trait and hook that the runtime acts on.
//!
//! Invariant: its ops have no custom forms, and check only what their traits ask.

use crate::definition::{
    DialectDefinition, OpDefinition, ParametricDefinition, PropertyDefinition,
};
use crate::verify::traits;
use crate::{Attribute, Dialect, Folded, Ir, NamedAttribute, NewOp, Op, OpId, Traits, Type};

pub(super) struct K;

impl Dialect for K {
    const NAME: &'static str = "k";

    fn definition() -> &'static DialectDefinition {
        static DEFINITION: DialectDefinition = DialectDefinition {
            name: "k",
            ops: &[
                &FUNC, &RETURN, &CALL, &ADD, &NEG, &PAIR, &BR, &SWITCH, &SCOPE, &ISLAND, &GRAPH,
            ],
            types: &[&TOKEN],
            dependencies: &[|| &CONSTANTS],
            ..DialectDefinition::EMPTY
        };
        &DEFINITION
    }
}

/// `k` has no constants of its own, so its folds go through this dependency.
static CONSTANTS: DialectDefinition = DialectDefinition {
    name: "c",
    ops: &[&CONSTANT],
    materialize_constant: Some(|builder, value, ty| {
        let name = builder.identifier("value");
        let (types, attributes) = ([ty], [NamedAttribute { name, value }]);
        let new = NewOp::new(builder.context().op_name("c.const"));
        (ty == Type::I32).then(|| builder.create(new.result_types(&types).attributes(&attributes)))
    }),
    ..DialectDefinition::EMPTY
};

const fn property(name: &'static str) -> PropertyDefinition {
    PropertyDefinition {
        name,
        storage: |_, _| true,
        default: None,
    }
}

static TOKEN: ParametricDefinition = ParametricDefinition {
    dialect: "k",
    mnemonic: "token",
    ordering: true,
    ..ParametricDefinition::EMPTY
};

static CONSTANT: OpDefinition = OpDefinition {
    name: "c.const",
    traits: Traits::PURE.union(Traits::CONSTANT_LIKE),
    properties: &[property("value")],
    ..OpDefinition::EMPTY
};

static FUNC: OpDefinition = OpDefinition {
    name: "k.func",
    traits: Traits::ISOLATED_FROM_ABOVE.union(Traits::SYMBOL),
    properties: &[property("sym_name"), property("sym_visibility")],
    verify: Some(traits::declarable_symbol),
    verify_regions: Some(traits::isolated_from_above),
    ..OpDefinition::EMPTY
};

static RETURN: OpDefinition = OpDefinition {
    name: "k.return",
    traits: Traits::TERMINATOR.union(Traits::PURE),
    verify: Some(traits::terminator),
    ..OpDefinition::EMPTY
};

static CALL: OpDefinition = OpDefinition {
    name: "k.call",
    properties: &[property("callee")],
    verify_symbols: Some(|ir, op, tables| {
        match tables.resolve(ir, op, ir.attribute(op, "callee").unwrap()) {
            Some(_) => Ok(()),
            None => Err(ir.op_error(op, "has no callee").into()),
        }
    }),
    ..OpDefinition::EMPTY
};

fn integer_operand(ir: &Ir, op: OpId, index: usize) -> Option<i64> {
    ir.constant(ir.operands(op)[index])?.as_i64(ir)
}

static ADD: OpDefinition = OpDefinition {
    name: "k.add",
    traits: Traits::PURE.union(Traits::COMMUTATIVE),
    well_formed: |ir, op| ir.operands(op).len() == 2,
    fold: Some(
        |ir, op| match (integer_operand(ir, op, 0), integer_operand(ir, op, 1)?) {
            (_, 0) => Some(ir.operands(op)[0].into()),
            (a, b) => Some(Attribute::integer(ir, ir.type_of(ir.results(op)[0]), a? + b).into()),
        },
    ),
    ..OpDefinition::EMPTY
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AddOp(pub(super) OpId);

impl Op for AddOp {
    const NAME: &'static str = "k.add";

    fn id(self) -> OpId {
        self.0
    }

    fn definition() -> &'static OpDefinition {
        &ADD
    }

    fn from_id(op: OpId) -> Self {
        Self(op)
    }
}

static NEG: OpDefinition = OpDefinition {
    name: "k.neg",
    traits: Traits::PURE,
    canonicalize: Some(|rewriter, op| {
        let inner = rewriter.defining_op(rewriter.operands(op)[0]);
        let Some(inner) = inner.filter(|&inner| rewriter.name(inner) == "k.neg") else {
            return false;
        };
        let input = rewriter.operands(inner)[0];
        rewriter.replace_op(op, &[input]);
        true
    }),
    ..OpDefinition::EMPTY
};

/// Folds to the constants 1 and 2, whatever results it has.
static PAIR: OpDefinition = OpDefinition {
    name: "k.pair",
    fold: Some(|ir, _| {
        Some(Folded::from_iter(
            [1, 2].map(|n| Attribute::integer(ir, Type::I32, n)),
        ))
    }),
    ..OpDefinition::EMPTY
};

static BR: OpDefinition = OpDefinition {
    name: "k.br",
    traits: Traits::TERMINATOR.union(Traits::PURE),
    verify: Some(traits::branch),
    successor_operands: Some(|ir, op, _| 0..ir.operands(op).len()),
    ..OpDefinition::EMPTY
};

/// A selector, and then a list of operands for each successor.
static SWITCH: OpDefinition = OpDefinition {
    name: "k.switch",
    traits: Traits::TERMINATOR,
    properties: &[property("lists"), property("operandSegmentSizes")],
    nested_segments: &[(1, 0)],
    verify: Some(traits::branch),
    successor_operands: Some(|ir, op, successor| {
        let lists = ir.attribute(op, "lists").unwrap().as_i32_array(ir).unwrap();
        let start = 1 + lists[..successor].iter().sum::<i32>() as usize;
        start..start + lists[successor] as usize
    }),
    ..OpDefinition::EMPTY
};

static SCOPE: OpDefinition = OpDefinition {
    name: "k.scope",
    traits: Traits::RECURSIVELY_PURE.union(Traits::SINGLE_BLOCK),
    verify: Some(traits::single_block),
    ..OpDefinition::EMPTY
};

static ISLAND: OpDefinition = OpDefinition {
    name: "k.island",
    traits: Traits::CONSTANT_SCOPE,
    ..OpDefinition::EMPTY
};

static GRAPH: OpDefinition = OpDefinition {
    name: "k.graph",
    traits: Traits::GRAPH_REGIONS.union(Traits::NO_TERMINATOR),
    ..OpDefinition::EMPTY
};
