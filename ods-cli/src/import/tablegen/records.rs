//! The records of `llvm-tblgen --dump-json`, from one file or several.
//!
//! Invariant: reading never panics. A field that is unset, missing or of another kind reads as
//! empty, and every list is in the order of the source, so the output is the same on every run.

use std::collections::HashSet;

use serde_json::{Map, Value};

/// How deep records may refer to records.
pub const MAX_DEPTH: usize = 100;

/// The dumps of one dialect's files.
#[derive(Debug, Default)]
pub struct Records {
    dumps: Vec<Map<String, Value>>,
}

impl Records {
    /// Adds one dump.
    pub fn add(&mut self, json: &[u8]) -> Result<(), String> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice(json).map_err(|error| format!("invalid JSON: {error}"))? {
            Value::Object(dump) if dump.contains_key("!instanceof") => {
                self.dumps.push(dump);
                Ok(())
            }
            _ => Err("this JSON is not the output of `llvm-tblgen --dump-json`".to_owned()),
        }
    }

    /// The records of a class. A named record that several files include comes once.
    pub fn of_class(&self, class: &str) -> Vec<Record<'_>> {
        let mut seen = HashSet::new();
        let mut all = self.of_class_in_each_dump(class);
        all.retain(|record| seen.insert(record.key()));
        all
    }

    /// The records of a class, once for each file that includes them.
    pub fn of_class_in_each_dump(&self, class: &str) -> Vec<Record<'_>> {
        let mut all = Vec::new();
        for (number, dump) in self.dumps.iter().enumerate() {
            let names = dump["!instanceof"][class].as_array().into_iter().flatten();
            let first = all.len();
            all.extend(names.filter_map(|name| Record::find(dump, number, name.as_str()?)));
            all[first..].sort_by_cached_key(|record| (record.position(), record.name()));
        }
        all
    }
}

/// What tells one record from another. Anonymous names count from zero in each dump, and files that
/// do not include each other may use one name for two things.
pub type Key<'a> = (Option<usize>, &'a str, (&'a str, u32));

/// One TableGen `def`.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    dump: &'a Map<String, Value>,
    dump_number: usize,
    name: &'a str,
    fields: &'a Value,
}

/// One argument of a dag, such as `I32:$lhs`.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    /// The name after `$`, or nothing.
    pub name: &'a str,
    pub record: Option<Record<'a>>,
    /// The value, if it is a string and not a record.
    pub text: &'a str,
}

impl<'a> Record<'a> {
    fn find(dump: &'a Map<String, Value>, dump_number: usize, name: &'a str) -> Option<Self> {
        let fields = dump.get(name)?;
        Some(Record {
            dump,
            dump_number,
            name,
            fields,
        })
    }

    fn follow(self, reference: &'a Value) -> Option<Self> {
        Record::find(self.dump, self.dump_number, reference["def"].as_str()?)
    }

    pub fn name(self) -> &'a str {
        self.name
    }

    pub fn is_anonymous(self) -> bool {
        self.fields["!anonymous"] == true
    }

    pub fn key(self) -> Key<'a> {
        (
            self.is_anonymous().then_some(self.dump_number),
            self.name,
            self.position(),
        )
    }

    /// The file and line of the definition.
    pub fn position(self) -> (&'a str, u32) {
        let places = self.fields["!locs"].as_array();
        let place = places.and_then(|places| places.last()?.as_str()?.rsplit_once(':'));
        place.map_or(("", 0), |(file, line)| (file, line.parse().unwrap_or(0)))
    }

    /// Whether a record of this name was in scope where this one was defined.
    pub fn sees(self, name: &str) -> bool {
        self.dump.contains_key(name)
    }

    pub fn is(self, class: &str) -> bool {
        let classes = self.fields["!superclasses"].as_array();
        classes.is_some_and(|classes| classes.iter().any(|name| name == class))
    }

    /// Whether it has this field at all, set or not.
    pub fn has_field(self, field: &str) -> bool {
        self.fields.get(field).is_some()
    }

    pub fn is_set(self, field: &str) -> bool {
        !self.fields[field].is_null()
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    pub fn integer(self, field: &str) -> i64 {
        self.fields[field].as_i64().unwrap_or_default()
    }

    pub fn flag(self, field: &str) -> bool {
        self.integer(field) != 0
    }

    pub fn record(self, field: &str) -> Option<Self> {
        self.follow(&self.fields[field])
    }

    fn list(self, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.fields[field].as_array().into_iter().flatten()
    }

    pub fn records(self, field: &str) -> Vec<Self> {
        self.list(field)
            .filter_map(|value| self.follow(value))
            .collect()
    }

    pub fn texts(self, field: &str) -> Vec<&'a str> {
        self.list(field).filter_map(Value::as_str).collect()
    }

    pub fn dag(self, field: &str) -> Vec<Argument<'a>> {
        let arguments = self.fields[field]["args"].as_array().into_iter().flatten();
        arguments
            .map(|pair| Argument {
                name: pair[1].as_str().unwrap_or_default(),
                record: self.follow(&pair[0]),
                text: pair[0].as_str().unwrap_or_default(),
            })
            .collect()
    }

    /// The name of the dialect in this field.
    pub fn dialect(self, field: &str) -> &'a str {
        self.record(field)
            .map_or("", |dialect| dialect.text("name"))
    }

    /// The name without the prefix up to the first `_`, which is how ODS names an op's class.
    pub fn short_name(self) -> &'a str {
        match self.name.split_once('_') {
            Some((prefix, rest)) if !prefix.is_empty() && !rest.is_empty() => rest,
            _ => self.name,
        }
    }
}
