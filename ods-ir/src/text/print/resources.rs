//! Prints `dense_resource<...>` and the `{-# ... #-}` metadata at the end of a file.
//!
//! Invariant: different resources get different names, also when they were given the same one.

use hashbrown::{HashMap, HashSet};

use super::Printer;
use crate::core::attributes::Bound;
use crate::text::parse::KeptResources;
use crate::{Attribute, Context, Resource};

#[derive(Default)]
pub(super) struct Resources {
    /// With their names, in the order of first use.
    used: Vec<(Resource, Vec<u8>)>,
    /// Where each is in `used`.
    numbers: HashMap<Resource, usize>,
    taken: HashSet<Vec<u8>>,
    renamed: u64,
}

impl Printer<'_> {
    pub(super) fn print_dense_resource(&mut self, resource: Resource) {
        self.write("dense_resource<");
        self.print_resource_name(resource);
        self.write(">");
    }

    pub(crate) fn print_resource_name(&mut self, resource: Resource) {
        if self.is_collecting() {
            return;
        }
        let number = self.number_resource(resource);
        let name = self.resources.used[number].1.clone();
        self.bind(Bound::Resource(resource), |w| {
            w.print_keyword_or_string(&name)
        });
    }

    /// Gives `resource` a name, unless it has one, and says where it is among those that are used.
    pub(crate) fn number_resource(&mut self, resource: Resource) -> usize {
        let Resources {
            used,
            numbers,
            taken,
            renamed,
        } = &mut self.resources;
        *numbers.entry(resource).or_insert_with(|| {
            let mut name = resource.name(self.ctx).to_vec();
            while !taken.insert(name.clone()) {
                *renamed += 1;
                name = [resource.name(self.ctx), format!("_{renamed}").as_bytes()].concat();
            }
            used.push((resource, name));
            used.len() - 1
        })
    }

    /// The resources that are used, with their names.
    pub(crate) fn used_resources(&self) -> &[(Resource, Vec<u8>)] {
        &self.resources.used
    }

    /// Prints the blobs that were used, and the resources that the parsed file had besides.
    pub(crate) fn print_file_metadata(&mut self, kept: &KeptResources) {
        let ctx = self.ctx;
        let blob = |&(resource, _): &(Resource, _)| {
            Some((resource, resource.alignment(ctx)?, resource.bytes(ctx)?))
        };
        let mut blobs: Vec<_> = self.resources.used.iter().filter_map(blob).collect();
        let most = self.sizes.resource;
        // The text has quotes, a prefix, and the alignment.
        blobs.retain(|(_, _, bytes)| 12 + 2 * bytes.len() as u64 <= most);
        let kept = &kept.up_to(most, ctx);
        let has_dialects = !blobs.is_empty() || !kept.of_dialects.is_empty();
        if !has_dialects && kept.external.is_empty() {
            return;
        }
        self.write("\n{-#\n");
        if has_dialects {
            self.write("  dialect_resources: {");
            if !blobs.is_empty() {
                self.print_blobs(&blobs);
                self.write(if kept.of_dialects.is_empty() { "" } else { "," });
            }
            self.print_groups(&kept.of_dialects);
            self.write(if kept.external.is_empty() { "" } else { ",\n" });
        }
        if !kept.external.is_empty() {
            self.write("  external_resources: {");
            self.print_groups(&kept.external);
        }
        self.write("\n#-}\n");
    }

    fn print_blobs(&mut self, blobs: &[(Resource, u32, &[u8])]) {
        self.write("\n    builtin: {");
        self.print_lines("      ", blobs, |w, &(resource, alignment, bytes)| {
            w.print_resource_name(resource);
            w.write(": \"0x");
            w.write_hex(&alignment.to_le_bytes());
            w.write_hex(bytes);
            w.write("\"");
        });
        self.write("\n    }");
    }

    /// Prints the last groups of a section, and ends it.
    fn print_groups(&mut self, groups: &[(Attribute, Vec<[Attribute; 2]>)]) {
        self.print_lines("    ", groups, |w, (name, entries)| {
            w.write_bytes(w.bytes_of(*name));
            w.write(": {");
            w.print_lines("      ", entries, |w, &[key, value]| {
                w.print_keyword_or_string(w.bytes_of(key));
                w.write(": ");
                w.print_attribute(value);
            });
            w.write("\n    }");
        });
        self.write("\n  }");
    }

    fn print_lines<T>(&mut self, indent: &str, items: &[T], mut print: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.write(if index > 0 { ",\n" } else { "\n" });
            self.write(indent);
            print(self, item);
        }
    }
}

impl KeptResources {
    /// Those whose text is no longer than `most`.
    fn up_to(&self, most: u64, ctx: &Context) -> Self {
        let mut kept = self.clone();
        if most != u64::MAX {
            for groups in [&mut kept.of_dialects, &mut kept.external] {
                groups.retain_mut(|(_, entries)| {
                    entries
                        .retain(|[_, value]| value.display(ctx).to_string().len() as u64 <= most);
                    !entries.is_empty()
                });
            }
        }
        kept
    }
}
