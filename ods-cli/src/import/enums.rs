//! Writes enums and bit enums.

use super::spec::names::with_word;
use super::spec::{Part, Text, Todo, quote};
use super::symbols::{Case, Enum};

/// The declaration of an enum, or a note on why it has none.
pub fn write(enumeration: &Enum<'_>) -> Text {
    let mut out = Text::default();
    if let Some(reason) = &enumeration.refusal {
        let note = format!(
            "the enum `{}` is a plain integer here: {reason}.",
            enumeration.name
        );
        out.todo(Todo::Definition, &note);
        return out;
    }
    write_header(enumeration, &mut out);
    let mut body = Text::default();
    for (index, case) in enumeration.cases.iter().enumerate() {
        let mut words = vec![with_word(&case.name, case.keyword)];
        words.extend(value(
            case,
            &enumeration.cases[..index],
            enumeration.is_flags(),
        ));
        words.last_mut().expect("there is a name").push(',');
        body.code(&words);
    }
    out.body(body);
    out.into_part(Part::Enum(enumeration.name.clone()))
}

fn write_header(enumeration: &Enum<'_>, out: &mut Text) {
    let (record, cases) = (enumeration.record, &enumeration.cases);
    let (summary, width) = (record.text("summary"), record.integer("bitwidth"));
    let values: Vec<String> = cases.iter().map(|case| case.value.to_string()).collect();
    let usual = format!(
        "allowed {width}-bit signless integer cases: {}",
        values.join(", ")
    );
    let keyword = if enumeration.is_flags() {
        "flags"
    } else {
        "enum"
    };
    let mut header = vec![format!("{keyword} {}", enumeration.name)];
    if summary != usual {
        out.doc("///", summary, "");
        header.push(quote(summary));
    }
    if !matches!(record.text("separator"), "" | "|") {
        header.push(format!("separator {}", quote(record.text("separator"))));
    }
    if enumeration.is_flags() && !record.flag("printBitEnumPrimaryGroups") && has_groups(cases) {
        header.push("expanded".to_owned());
    }
    if width != 32 {
        let last = header.last_mut().expect("there is a name");
        last.push_str(&format!(": I{width}"));
    }
    out.code(&header);
}

/// Whether two flags share a bit.
fn has_groups(cases: &[Case<'_>]) -> bool {
    let all = cases.iter().fold(0, |all, case| all | case.value);
    cases
        .iter()
        .map(|case| case.value.count_ones())
        .sum::<u32>()
        > all.count_ones()
}

/// The words from a case's `=` on, if it needs them.
fn value(case: &Case<'_>, before: &[Case<'_>], is_flags: bool) -> Vec<String> {
    let number = vec![format!("= {}", case.value)];
    if !is_flags {
        let next = before.last().map_or(0, |last| last.value.wrapping_add(1));
        return if case.value == next {
            Vec::new()
        } else {
            number
        };
    }
    let flag = |value| before.iter().find(|other| other.value == value);
    if let Some(first) = flag(case.value) {
        return vec![format!("= {}", first.name)];
    }
    let bits = (0..u64::BITS)
        .map(|bit| 1 << bit)
        .filter(|bit| case.value & bit != 0);
    match bits.map(flag).collect::<Option<Vec<_>>>() {
        Some(members) if !members.is_empty() => {
            let operators = std::iter::once("=").chain(std::iter::repeat("|"));
            let words = operators.zip(members);
            words
                .map(|(operator, member)| format!("{operator} {}", member.name))
                .collect()
        }
        _ => number,
    }
}
