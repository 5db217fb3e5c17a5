//! Prints `dense_resource<...>` and the `{-# ... #-}` metadata at the end of a file.
//!
//! Invariant: different resources get different names, also when they were given the same one.

use hashbrown::{HashMap, HashSet};

use super::Printer;
use crate::{Attribute, Resource};

#[derive(Default)]
pub(super) struct Resources {
    /// In the order of first use.
    used: Vec<Resource>,
    names: HashMap<Resource, Vec<u8>>,
    taken: HashSet<Vec<u8>>,
    renamed: u64,
}

impl Printer<'_> {
    pub(super) fn print_dense_resource(&mut self, resource: Resource) {
        if !self.is_collecting() {
            self.write("dense_resource<");
            self.print_resource_name(resource);
            self.write(">");
        }
    }

    fn print_resource_name(&mut self, resource: Resource) {
        let Resources {
            used,
            names,
            taken,
            renamed,
        } = &mut self.resources;
        let name = names.entry(resource).or_insert_with(|| {
            let mut name = resource.name(self.ctx).to_vec();
            while !taken.insert(name.clone()) {
                *renamed += 1;
                name = [resource.name(self.ctx), format!("_{renamed}").as_bytes()].concat();
            }
            used.push(resource);
            name
        });
        let name = name.clone();
        self.print_keyword_or_string(&name);
    }

    /// Prints the blobs that were used, and what `Parser::external_resources` gave.
    pub(crate) fn print_file_metadata(&mut self, external: Option<Attribute>) {
        let ctx = self.ctx;
        let blob =
            |&resource: &Resource| Some((resource, resource.alignment(ctx)?, resource.bytes(ctx)?));
        let blobs: Vec<_> = self.resources.used.iter().filter_map(blob).collect();
        let groups = external
            .and_then(|groups| groups.as_array(ctx))
            .unwrap_or_default();
        if blobs.is_empty() && groups.is_empty() {
            return;
        }
        self.write("\n{-#\n");
        if !blobs.is_empty() {
            self.write("  dialect_resources: {\n    builtin: {");
            self.print_lines("      ", &blobs, |w, &(resource, alignment, bytes)| {
                w.print_resource_name(resource);
                w.write(": \"0x");
                w.write_hex(&alignment.to_le_bytes());
                w.write_hex(bytes);
                w.write("\"");
            });
            self.write(if groups.is_empty() {
                "\n    }\n  }"
            } else {
                "\n    }\n  },\n"
            });
        }
        if !groups.is_empty() {
            self.write("  external_resources: {");
            self.print_lines("    ", groups, |w, group| w.print_external_group(*group));
            self.write("\n  }");
        }
        self.write("\n#-}\n");
    }

    fn print_external_group(&mut self, group: Attribute) {
        let Some([name, entries @ ..]) = group.as_array(self.ctx) else {
            return;
        };
        self.write_bytes(self.bytes_of(*name));
        self.write(": {");
        self.print_lines("      ", entries.as_chunks().0, |w, &[key, value]| {
            w.print_keyword_or_string(w.bytes_of(key));
            w.write(": ");
            w.print_attribute(value);
        });
        self.write("\n    }");
    }

    fn print_lines<T>(&mut self, indent: &str, items: &[T], mut print: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.write(if index > 0 { ",\n" } else { "\n" });
            self.write(indent);
            print(self, item);
        }
    }
}
