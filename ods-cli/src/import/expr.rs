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
    pub fn any(self) -> Expr {
        Expr::Any(self)
    }
}

/// A constraint.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Any(Sort),
    /// A built-in constraint with no constraint inside it.
    Builtin(String),
    /// A built-in constraint on a part, such as `TensorOf<I32>`.
    Of(&'static str, Box<Expr>),
    /// A dialect's type or attribute, or an enum, with tests of its first parameters.
    Item(String, Vec<Expr>),
    Named(Rc<Declaration>),
    All(Vec<Expr>),
    Either(Vec<Expr>),
    Not(Box<Expr>),
}

/// A `constraint` item. It is written out only if something mentions it.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub sort: Sort,
    pub body: Expr,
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

impl Expr {
    /// Reads a translation from the table of snippets, which has no parentheses.
    pub fn from_table(text: &str) -> Expr {
        if !text.contains('"') && text.contains(" | ") {
            return Expr::either(text.split(" | ").map(Expr::from_table).collect());
        }
        if !text.contains('"') && text.contains(" & ") {
            return Expr::all(text.split(" & ").map(Expr::from_table).collect());
        }
        if let Some(rest) = text.strip_prefix('!') {
            return Expr::from_table(rest).negated();
        }
        if let Some((name, part)) = text.strip_suffix('>').and_then(|rest| rest.split_once('<'))
            && is_container(name)
        {
            return Expr::of(name, Expr::from_table(part));
        }
        match text {
            "AnyType" => Sort::Type.any(),
            "AnyAttr" => Sort::Attribute.any(),
            _ => Expr::Builtin(shorten(text)),
        }
    }

    /// `container<part>`, for one of the [`CONTAINERS`].
    pub fn of(container: &str, part: Expr) -> Expr {
        let known = CONTAINERS.iter().find(|(name, _)| *name == container);
        Expr::Of(
            known.expect("the table names only containers").0,
            Box::new(part),
        )
    }

    pub fn negated(self) -> Expr {
        match self {
            Expr::Not(inner) => *inner,
            _ => Expr::Not(Box::new(self)),
        }
    }

    /// Any of `parts`, which is not empty.
    pub fn either(parts: Vec<Expr>) -> Expr {
        let mut kept = Vec::new();
        for part in parts {
            let members = if let Expr::Either(members) = part {
                members
            } else {
                vec![part]
            };
            for member in members {
                if matches!(member, Expr::Any(_)) {
                    return member;
                } else if !kept.contains(&member) {
                    kept.push(member);
                }
            }
        }
        if kept.len() == 1 {
            kept.remove(0)
        } else {
            Expr::Either(kept)
        }
    }

    /// All of `parts`, which is not empty.
    pub fn all(parts: Vec<Expr>) -> Expr {
        let mut kept: Vec<Expr> = Vec::new();
        for part in parts {
            let members = if let Expr::All(members) = part {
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
            Expr::All(kept)
        }
    }

    /// One constraint that says as much as these two.
    fn merged(&self, other: &Expr) -> Option<Expr> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Expr::Any(_), only) | (only, Expr::Any(_)) => Some(only.clone()),
            (Expr::Of(first, a), Expr::Of(second, b)) => {
                let part = Expr::all(vec![(**a).clone(), (**b).clone()]);
                Some(Expr::of(narrower(first, second)?, part))
            }
            (Expr::Either(members), Expr::Of("ShapedOf", _)) => {
                let members: Option<_> = members.iter().map(|one| one.merged(other)).collect();
                members.map(Expr::Either)
            }
            (Expr::Of("VectorOf" | "VectorOfAnyRankOf", part), Expr::Builtin(rank))
                if rank == "MinRank<1>" =>
            {
                Some(Expr::Of("VectorOf", part.clone()))
            }
            (Expr::Builtin(ranked), Expr::Builtin(rank))
                if ranked == "Ranked" && rank.contains("Rank<") =>
            {
                Some(other.clone())
            }
            (Expr::Builtin(any), Expr::Of("ElementsOf", _)) if any == "AnyIntElementsAttr" => {
                Some(other.clone())
            }
            (_, Expr::Item(name, _)) if *self.unnamed() == Expr::Item(name.clone(), Vec::new()) => {
                Some(other.clone())
            }
            _ => None,
        }
    }

    /// What this stands for, if it is only a name.
    pub fn unnamed(&self) -> &Expr {
        match self {
            Expr::Named(declaration) => declaration.body.unnamed(),
            _ => self,
        }
    }

    /// The constraint that settles what is stored: the first of several that must all hold.
    pub fn base(&self) -> &Expr {
        match self.unnamed() {
            Expr::All(parts) => parts[0].base(),
            other => other,
        }
    }

    /// The constraints directly inside this one.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Expr::Of(_, part) | Expr::Not(part) => std::slice::from_ref(part),
            Expr::Item(_, parts) | Expr::All(parts) | Expr::Either(parts) => parts,
            Expr::Any(_) | Expr::Builtin(_) | Expr::Named(_) => &[],
        }
    }

    /// Whether it accepts only a dialect's type.
    pub fn is_dialect_type(&self) -> bool {
        match self.unnamed() {
            Expr::Item(..) => true,
            Expr::Builtin(name) => name.starts_with("DialectType<"),
            Expr::All(parts) => parts.iter().any(Expr::is_dialect_type),
            _ => false,
        }
    }

    /// Whether it asks for the shape or the elements of a type, which only builtin types have.
    pub fn tests_shape(&self) -> bool {
        match self.unnamed() {
            Expr::Of(container, _) => *container == "ShapedOf",
            Expr::Builtin(name) => ["Rank", "Shape", "ElementCount"]
                .iter()
                .any(|word| name.contains(word)),
            Expr::Item(..) => false,
            other => other.parts().iter().any(Expr::tests_shape),
        }
    }

    /// Whether it names this type or attribute, other than as a part of another.
    pub fn admits_item(&self, item: &str) -> bool {
        match self.unnamed() {
            Expr::Item(name, _) => name == item,
            Expr::All(parts) | Expr::Either(parts) => {
                parts.iter().any(|part| part.admits_item(item))
            }
            _ => false,
        }
    }

    /// Whether it accepts more than its C++ does.
    pub fn is_widened(&self) -> bool {
        match self {
            Expr::Named(named) => named.missing.is_some() || named.body.is_widened(),
            _ => self.parts().iter().any(Expr::is_widened),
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
                (Expr::All(_) | Expr::Either(_) | Expr::Not(_), Expr::All(_) | Expr::Either(_)) => {
                    write!(f, "{separator}({part})")?
                }
                _ => write!(f, "{separator}{part}")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Any(Sort::Type) => f.write_str("AnyType"),
            Expr::Any(Sort::Attribute) => f.write_str("AnyAttr"),
            Expr::Builtin(text) => f.write_str(text),
            Expr::Named(declaration) => f.write_str(&declaration.name),
            Expr::Of(container, part) => {
                let short = CONTAINERS.iter().find(|(name, _)| name == container);
                let text = part.to_string();
                let sized = text.trim_start_matches(['S', 'U']);
                match (*container, &**part, short) {
                    (_, Expr::Any(_), Some((_, Some(short)))) => f.write_str(short),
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
            Expr::Item(name, tests) if tests.is_empty() => f.write_str(name),
            Expr::Item(name, _) => {
                write!(f, "{name}<")?;
                self.write_joined(", ", f)?;
                f.write_str(">")
            }
            Expr::All(_) => self.write_joined(" & ", f),
            Expr::Either(_) => self.write_joined(" | ", f),
            Expr::Not(_) => {
                f.write_str("!")?;
                self.write_joined("", f)
            }
        }
    }
}
