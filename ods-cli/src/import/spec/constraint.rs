//! Constraints of the spec language, simplified as they are built.

use std::fmt;
use std::rc::Rc;

use super::text::Text;

/// What a constraint tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Type,
    Attribute,
}

impl Sort {
    /// The constraint that accepts everything of this sort.
    pub fn any(self) -> Constraint {
        Constraint::Any(self)
    }
}

/// A constraint.
#[derive(Clone, Debug, PartialEq)]
pub enum Constraint {
    Any(Sort),
    /// A built-in constraint with no constraint inside it.
    Builtin(String),
    /// A built-in constraint on a part, such as `TensorOf<I32>`.
    Of(&'static str, Box<Constraint>),
    /// An enum or flags.
    Enum(String),
    /// A dialect's type or attribute, with tests of its first parameters.
    Parametric(String, Vec<Constraint>),
    Named(Rc<Declaration>),
    AllOf(Vec<Constraint>),
    AnyOf(Vec<Constraint>),
    Not(Box<Constraint>),
}

/// A `constraint` item. It is written out only if something mentions it.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub sort: Sort,
    pub body: Constraint,
    /// What messages call it, if it has words of its own.
    pub description: Option<String>,
    /// The C++ that the body lacks.
    pub missing: Option<String>,
    pub doc: String,
}

impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The constraints on a part, each with the shorter name that it has when any part will do.
const CONTAINERS: &[(&str, Option<&str>)] = &[
    ("ShapedOf", Some("AnyShaped")),
    ("TensorOf", Some("AnyTensor")),
    ("RankedTensorOf", Some("AnyRankedTensor")),
    ("UnrankedTensorOf", None),
    ("VectorOf", Some("AnyVector")),
    ("VectorOfAnyRankOf", None),
    ("MemRefOf", Some("AnyMemRef")),
    ("UnrankedMemRefOf", None),
    ("Complex", Some("AnyComplex")),
    ("TupleOf", Some("AnyTuple")),
    ("IntegerAttrOf", Some("IntegerAttr")),
    ("FloatAttrOf", Some("FloatAttr")),
    ("TypeAttrOf", Some("TypeAttr")),
    ("TypedAttrOf", Some("TypedAttr")),
    ("ElementsOf", Some("DenseElementsAttr")),
    ("ArrayOf", Some("ArrayAttr")),
    ("List", None),
    ("Optional", None),
    ("Self", None),
];

/// The containers that hold everything that the second holds.
const WIDER: &[(&str, &str)] = &[
    ("TensorOf", "RankedTensorOf"),
    ("TensorOf", "UnrankedTensorOf"),
    ("VectorOfAnyRankOf", "VectorOf"),
];

/// Whether `name` is a constraint on a part, which the checker does not take without its argument.
pub fn is_container(name: &str) -> bool {
    CONTAINERS.iter().any(|(container, _)| *container == name)
}

/// The one of two containers that lies inside the other.
fn narrower(first: &'static str, second: &'static str) -> Option<&'static str> {
    let holds = |wide, narrow| {
        let shaped = CONTAINERS[..8].iter().any(|(name, _)| *name == narrow);
        wide == narrow || wide == "ShapedOf" && shaped || WIDER.contains(&(wide, narrow))
    };
    (holds(first, second).then_some(second)).or(holds(second, first).then_some(first))
}

/// `I32` for `I<32>`, where the language has that name.
pub fn shorten(builtin: &str) -> String {
    let width = builtin
        .strip_suffix('>')
        .and_then(|rest| rest.split_once('<'));
    match width {
        Some((kind @ ("I" | "SI" | "UI" | "AnyI"), width @ ("8" | "16" | "32" | "64")))
        | Some((kind @ "I", width @ ("1" | "128"))) => format!("{kind}{width}"),
        _ => builtin.to_owned(),
    }
}

impl Constraint {
    /// Reads a translation from the table of snippets, which has no parentheses.
    pub fn from_table(text: &str) -> Constraint {
        if !text.contains('"') && text.contains(" | ") {
            return Constraint::any_of(text.split(" | ").map(Constraint::from_table).collect());
        }
        if !text.contains('"') && text.contains(" & ") {
            return Constraint::all_of(text.split(" & ").map(Constraint::from_table).collect());
        }
        if let Some(rest) = text.strip_prefix('!') {
            return Constraint::from_table(rest).negated();
        }
        if let Some((name, part)) = text.strip_suffix('>').and_then(|rest| rest.split_once('<'))
            && is_container(name)
        {
            return Constraint::of(name, Constraint::from_table(part));
        }
        match text {
            "AnyType" => Sort::Type.any(),
            "AnyAttr" => Sort::Attribute.any(),
            _ => Constraint::Builtin(shorten(text)),
        }
    }

    /// `container<part>`, for one of the [`CONTAINERS`].
    pub fn of(container: &str, part: Constraint) -> Constraint {
        let known = CONTAINERS.iter().find(|(name, _)| *name == container);
        Constraint::Of(
            known.expect("the table names only containers").0,
            Box::new(part),
        )
    }

    pub fn negated(self) -> Constraint {
        match self {
            Constraint::Not(inner) => *inner,
            _ => Constraint::Not(Box::new(self)),
        }
    }

    /// Any of `parts`, which is not empty.
    pub fn any_of(parts: Vec<Constraint>) -> Constraint {
        let mut kept = Vec::new();
        for part in parts {
            let members = if let Constraint::AnyOf(members) = part {
                members
            } else {
                vec![part]
            };
            for member in members {
                if matches!(member, Constraint::Any(_)) {
                    return member;
                } else if !kept.contains(&member) {
                    kept.push(member);
                }
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            Constraint::AnyOf(kept)
        }
    }

    /// All of `parts`, which is not empty.
    pub fn all_of(parts: Vec<Constraint>) -> Constraint {
        let mut kept: Vec<Constraint> = Vec::new();
        for part in parts {
            let members = if let Constraint::AllOf(members) = part {
                members
            } else {
                vec![part]
            };
            for member in members {
                let mut merges = kept.iter().enumerate();
                match merges.find_map(|(index, old)| Some((index, old.merged(&member)?))) {
                    Some((index, both)) => kept[index] = both,
                    None => kept.push(member),
                }
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            Constraint::AllOf(kept)
        }
    }

    /// One constraint that says as much as these two.
    fn merged(&self, other: &Constraint) -> Option<Constraint> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Constraint::Any(_), only) | (only, Constraint::Any(_)) => Some(only.clone()),
            (Constraint::Of(first, a), Constraint::Of(second, b)) => {
                let part = Constraint::all_of(vec![(**a).clone(), (**b).clone()]);
                Some(Constraint::of(narrower(first, second)?, part))
            }
            (Constraint::AnyOf(members), Constraint::Of("ShapedOf", _)) => {
                let members: Option<_> = members.iter().map(|one| one.merged(other)).collect();
                members.map(Constraint::AnyOf)
            }
            (Constraint::Of("VectorOf" | "VectorOfAnyRankOf", part), Constraint::Builtin(rank))
                if rank == "MinRank<1>" =>
            {
                Some(Constraint::Of("VectorOf", part.clone()))
            }
            (Constraint::Builtin(ranked), Constraint::Builtin(rank))
                if ranked == "Ranked" && rank.contains("Rank<") =>
            {
                Some(other.clone())
            }
            (Constraint::Builtin(any), Constraint::Of("ElementsOf", _))
                if any == "AnyIntElementsAttr" =>
            {
                Some(other.clone())
            }
            (_, Constraint::Parametric(name, _))
                if *self.unnamed() == Constraint::Parametric(name.clone(), Vec::new()) =>
            {
                Some(other.clone())
            }
            _ => None,
        }
    }

    /// What this stands for, if it is only a name.
    pub fn unnamed(&self) -> &Constraint {
        match self {
            Constraint::Named(declaration) => declaration.body.unnamed(),
            _ => self,
        }
    }

    /// The constraint that settles what is stored: the first of several that must all hold.
    pub fn base(&self) -> &Constraint {
        match self.unnamed() {
            Constraint::AllOf(parts) => parts[0].base(),
            other => other,
        }
    }

    /// The constraints directly inside this one.
    pub fn parts(&self) -> &[Constraint] {
        match self {
            Constraint::Of(_, part) | Constraint::Not(part) => std::slice::from_ref(part),
            Constraint::Parametric(_, parts)
            | Constraint::AllOf(parts)
            | Constraint::AnyOf(parts) => parts,
            Constraint::Any(_)
            | Constraint::Builtin(_)
            | Constraint::Enum(_)
            | Constraint::Named(_) => &[],
        }
    }

    /// Whether it accepts only a dialect's type.
    pub fn is_dialect_type(&self) -> bool {
        match self.unnamed() {
            Constraint::Parametric(..) => true,
            Constraint::Builtin(name) => name.starts_with("DialectType<"),
            Constraint::AllOf(parts) => parts.iter().any(Constraint::is_dialect_type),
            _ => false,
        }
    }

    /// Whether it asks for the shape or the elements of a type, which only builtin types have.
    pub fn tests_shape(&self) -> bool {
        match self.unnamed() {
            Constraint::Of(container, _) => *container == "ShapedOf",
            Constraint::Builtin(name) => ["Rank", "Shape", "ElementCount"]
                .iter()
                .any(|word| name.contains(word)),
            Constraint::Parametric(..) => false,
            other => other.parts().iter().any(Constraint::tests_shape),
        }
    }

    /// Whether it accepts only shaped types, and of any class.
    pub fn is_any_shaped(&self) -> bool {
        match self.unnamed() {
            Constraint::Of(container, _) => *container == "ShapedOf",
            Constraint::Builtin(name) => name == "AnyShaped",
            Constraint::AnyOf(parts) => parts.iter().any(Constraint::is_any_shaped),
            Constraint::AllOf(parts) => parts[0].is_any_shaped(),
            _ => false,
        }
    }

    /// Whether it may accept the dialect type for which `ty` is the constraint.
    pub fn may_accept(&self, ty: &Constraint) -> bool {
        match (self.unnamed(), ty) {
            (Constraint::Any(_) | Constraint::Not(_), _) => true,
            (Constraint::Parametric(name, _), Constraint::Parametric(other, _)) => name == other,
            (Constraint::AnyOf(parts), _) => parts.iter().any(|part| part.may_accept(ty)),
            (Constraint::AllOf(parts), _) => parts.iter().all(|part| part.may_accept(ty)),
            (other, _) => other == ty,
        }
    }

    /// Whether it asks for one string or another.
    pub fn compares_strings(&self) -> bool {
        match self.unnamed() {
            Constraint::Builtin(name) => name.starts_with("Is<\""),
            Constraint::AnyOf(parts) | Constraint::AllOf(parts) => {
                parts.iter().any(Constraint::compares_strings)
            }
            _ => false,
        }
    }

    /// The type of the integers or floats that it accepts, if they all have the same. A format
    /// writes those without it.
    pub fn number_type(&self) -> Option<String> {
        let ty = match self.unnamed() {
            Constraint::AllOf(parts) => return parts.iter().find_map(Constraint::number_type),
            Constraint::Of("IntegerAttrOf" | "FloatAttrOf", ty) => ty.unnamed().to_string(),
            Constraint::Builtin(name) if name == "BoolAttr" => "I1".to_owned(),
            Constraint::Builtin(name) => name.strip_suffix("Attr")?.to_owned(),
            _ => return None,
        };
        let digits = ["I<", "SI<", "UI<", "I", "SI", "UI", "F", "BF", "TF"];
        let is_sized = digits
            .iter()
            .filter_map(|start| ty.strip_prefix(start))
            .any(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit())
                    && !rest.contains(|c: char| c.is_ascii_lowercase() || c == ' ')
            });
        (is_sized || ty == "Index").then_some(ty)
    }

    /// Whether the language sees by itself that it admits only the type `term`.
    pub fn is_fixed_to(&self, term: &str) -> bool {
        // As a constraint, `DialectType` admits any body.
        self.unnamed().to_string() == term && !term.starts_with("DialectType<")
    }

    /// Whether it accepts more than its C++ does.
    pub fn is_widened(&self) -> bool {
        match self {
            Constraint::Named(named) => named.missing.is_some() || named.body.is_widened(),
            _ => self.parts().iter().any(Constraint::is_widened),
        }
    }

    /// Adds `constraint name = self "description";`, breaking lines at operators.
    pub fn declare(&self, name: &str, description: Option<&str>, out: &mut Text) {
        let text = self.to_string();
        let broken = if text.contains('"') {
            text
        } else {
            text.replace(" | ", "\n| ").replace(" & ", "\n& ")
        };
        let mut words = vec![format!("constraint {name} =")];
        words.extend(broken.lines().map(str::to_owned));
        words.extend(description.map(super::text::quote));
        words.last_mut().expect("there is a name").push(';');
        out.code(&words);
    }

    fn write_joined(&self, separator: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.parts().iter().enumerate() {
            let separator = if index == 0 { "" } else { separator };
            match (self, part) {
                (
                    Constraint::AllOf(_) | Constraint::AnyOf(_) | Constraint::Not(_),
                    Constraint::AllOf(_) | Constraint::AnyOf(_),
                ) => write!(f, "{separator}({part})")?,
                _ => write!(f, "{separator}{part}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Constraint::Any(Sort::Type) => f.write_str("AnyType"),
            Constraint::Any(Sort::Attribute) => f.write_str("AnyAttr"),
            Constraint::Builtin(text) | Constraint::Enum(text) => f.write_str(text),
            Constraint::Named(declaration) => f.write_str(&declaration.name),
            Constraint::Of(container, part) => {
                let short = CONTAINERS.iter().find(|(name, _)| name == container);
                let text = part.to_string();
                let sized = text.trim_start_matches(['S', 'U']);
                match (*container, &**part, short) {
                    (_, Constraint::Any(_), Some((_, Some(short)))) => f.write_str(short),
                    ("IntegerAttrOf", ..)
                        if matches!(sized, "I1" | "I8" | "I16" | "I32" | "I64" | "Index") =>
                    {
                        write!(f, "{text}Attr")
                    }
                    ("FloatAttrOf", ..) if matches!(&*text, "F32" | "F64") => {
                        write!(f, "{text}Attr")
                    }
                    _ => write!(f, "{container}<{text}>"),
                }
            }
            Constraint::Parametric(name, tests) if tests.is_empty() => f.write_str(name),
            Constraint::Parametric(name, _) => {
                write!(f, "{name}<")?;
                self.write_joined(", ", f)?;
                f.write_str(">")
            }
            Constraint::AllOf(_) => self.write_joined(" & ", f),
            Constraint::AnyOf(_) => self.write_joined(" | ", f),
            Constraint::Not(_) => {
                f.write_str("!")?;
                self.write_joined("", f)
            }
        }
    }
}
