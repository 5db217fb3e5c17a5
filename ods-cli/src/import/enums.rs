//! Translates enums and bit enums.

use heck::{ToShoutySnakeCase, ToSnakeCase};

use super::Importer;
use super::names::{Kind, camel, with_word};
use super::records::Record;
use super::text::{Text, Todo, quote};

/// An enum of the spec.
pub(super) struct Enum {
    pub name: String,
    /// The name and value of each case.
    pub cases: Vec<(String, u64)>,
}

/// The bits that are stored for a case of this enum.
pub(super) fn case_value(enumeration: Record<'_>, case: Record<'_>) -> u64 {
    let width = enumeration.integer("bitwidth").clamp(1, 64);
    case.integer("value").cast_unsigned() & (u64::MAX >> (64 - width))
}

impl<'a> Importer<'a> {
    /// The enum of this record, which is declared on first use.
    pub(super) fn enumeration(&mut self, record: Record<'a>) -> &Enum {
        if !self.catalog.enums.contains_key(record.name()) {
            let class = record.text("className");
            let name = self.take_name(Kind::Enum, &[class, &format!("{class}Kind")]);
            let (cases, body) = write_cases(record);
            let mut out = Text::default();
            let summary = record.text("summary");
            let width = record.integer("bitwidth");
            let values: Vec<String> = cases.iter().map(|(_, value)| value.to_string()).collect();
            let usual = format!(
                "allowed {width}-bit signless integer cases: {}",
                values.join(", ")
            );
            let keyword = if record.is("BitEnumBase") {
                "flags"
            } else {
                "enum"
            };
            let mut header = vec![format!("{keyword} {name}")];
            if summary != usual {
                out.doc("///", summary, "");
                header.push(quote(summary));
            }
            if !matches!(record.text("separator"), "" | "|") {
                header.push(format!("separator {}", quote(record.text("separator"))));
            }
            if width != 32 {
                header
                    .last_mut()
                    .expect("there is a name")
                    .push_str(&format!(": I{width}"));
            }
            out.code(&header);
            out.body(body);
            self.enums_text.paragraph(out);
            self.catalog
                .enums
                .insert(record.name(), Enum { name, cases });
        }
        &self.catalog.enums[record.name()]
    }
}

fn write_cases(record: Record<'_>) -> (Vec<(String, u64)>, Text) {
    let flags = record.is("BitEnumBase");
    let mut cases: Vec<(String, u64)> = Vec::new();
    let mut out = Text::default();
    for case in record.records("enumerants") {
        let (value, keyword) = (case_value(record, case), case.text("str"));
        if let Some((first, _)) = cases.iter().find(|(_, old)| *old == value) {
            let note = format!("`{keyword}` is a second spelling of `{first}`, and is not read.");
            out.todo(Todo::Definition, &note);
            continue;
        }
        let mut name = camel(case.text("symbol"));
        while cases
            .iter()
            .any(|(old, _)| old.to_shouty_snake_case() == name.to_shouty_snake_case())
        {
            name.push_str(&value.to_string());
        }
        let spoken = name.to_snake_case();
        if keyword.is_empty() {
            out.todo(
                Todo::Definition,
                &format!("ODS writes `{name}` as nothing; here it is `{spoken}`."),
            );
        }
        let keyword = if keyword.is_empty() { &spoken } else { keyword };
        let bits = cases
            .iter()
            .filter(|(_, bit)| bit.is_power_of_two() && value & bit != 0);
        let bits: Vec<&str> = bits.map(|(name, _)| name.as_str()).collect();
        let next = cases.last().map_or(0, |(_, last)| last.wrapping_add(1));
        let mut words = vec![with_word(&name, keyword)];
        if flags && bits.len() > 1 && bits.len() == value.count_ones() as usize {
            let operators = std::iter::once("=").chain(std::iter::repeat("|"));
            words.extend(
                operators
                    .zip(bits)
                    .map(|(operator, bit)| format!("{operator} {bit}")),
            );
        } else if flags || value != next {
            words.push(format!("= {value}"));
        }
        words.last_mut().expect("there is a name").push(',');
        out.code(&words);
        cases.push((name, value));
    }
    (cases, out)
}
