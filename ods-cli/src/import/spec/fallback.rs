//! The parts of a spec that can be given up one by one when the checker refuses them.
//!
//! Invariant: every definition is inside a part whose fallback is to leave it out, so no one
//! definition can cost the rest.

use std::collections::BTreeMap;

/// A part of the spec, with its fallback. Each definition goes by its name in the spec.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// An enum. It becomes a plain integer.
    Enum(String),
    /// The body of a named constraint. It accepts everything.
    Constraint(String),
    /// The parameters and format of a type or attribute. It becomes `opaque`.
    Syntax(String),
    /// A whole type or attribute. It is left out.
    Parametric(String),
    /// The default of an op's attribute. The attribute becomes optional.
    Default(String, String),
    /// The constraint of an op's field. It accepts everything.
    Field(String, String),
    /// One of an op's traits, as the spec writes it. It is left out.
    Trait(String, String),
    /// The rule for the op's trait at this position. It is left out.
    Rule(String, usize),
    /// The `infer` for one result. It is left out.
    Inference(String, String),
    /// An op's format. The op has only the generic form.
    Format(String),
    /// The names of an op's operands, results, regions and successors. They are numbered, and the
    /// rules and the format, which use the names, are left out.
    FieldNames(String),
    /// A whole op. It is left out.
    Op(String),
}

impl Part {
    /// An error in one stage can cause errors in later ones, which go away with it.
    fn stage(&self) -> u8 {
        match self {
            Part::Enum(_) => 0,
            Part::Syntax(_) | Part::Parametric(_) | Part::Constraint(_) => 1,
            Part::Default(..) | Part::Field(..) => 2,
            Part::Trait(..) | Part::Rule(..) | Part::Inference(..) => 3,
            Part::Format(_) => 4,
            Part::FieldNames(_) | Part::Op(_) => 5,
        }
    }
}

/// The parts that the checker has refused, each with its reason.
#[derive(Debug, Default)]
pub struct Refusals(BTreeMap<Part, String>);

impl Refusals {
    /// Why the checker refused this part, if it did.
    pub fn reason(&self, part: &Part) -> Option<&str> {
        self.0.get(part).map(String::as_str)
    }

    /// Adds those of the earliest stage among `refused`, and says whether there were any.
    pub fn add_earliest(&mut self, refused: Vec<(Part, String)>) -> bool {
        let stage = refused.iter().map(|(part, _)| part.stage()).min();
        for (part, reason) in refused {
            if Some(part.stage()) == stage {
                self.0.entry(part).or_insert(reason);
            }
        }
        stage.is_some()
    }
}
