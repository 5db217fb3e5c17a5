//! The registered dialects and everything interned: names, types and attributes.
//!
//! Invariant: dialects are registered through `&mut`, before the context is shared; after that it
//! only grows, so a handle stays valid for as long as its context lives.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashMap;

use super::attributes::{AffineRecord, Attribute, AttributeRecord, ResourceRecord};
use super::definition::{DialectDefinition, Form, IndexedRules, NO_OP, OpDefinition, Use};
use super::ir::Likenesses;
use super::types::{Type, TypeRecord};
use crate::engine::{Build, Counts};
use crate::support::bytes::same;
use crate::support::intern::{Extent, Interner, Marks};
use crate::support::shared::{Shared, forever};
use crate::support::stamp::Stamp;
use crate::text::parse::is_bare_identifier;
use crate::{Dialect, Traits};

/// Owns the registered dialects and the interned types and attributes.
///
/// Register dialects first, then share the context between any number of [`Ir`](crate::Ir)s and
/// threads. Handles such as [`Type`] and [`Attribute`] mean nothing in another context, and a
/// debug build panics if one is used there.
pub struct Context {
    pub(crate) types: Interner<TypeRecord>,
    pub(crate) attributes: Interner<AttributeRecord>,
    pub(crate) affine: Interner<AffineRecord>,
    pub(crate) resources: boxcar::Vec<ResourceRecord>,
    identifiers: Interner<IdentifierRecord>,
    op_names: Interner<OpInfo>,
    dialects: Vec<Shared<DialectDefinition>>,
    /// The types and attributes of loaded dialects. Their links hold indices into this, so that
    /// those which name each other are still freed.
    pub(crate) loaded_forms: Vec<Form>,
    /// Keyed by the address of the definition.
    registered_ops: HashMap<usize, OpName>,
    pub(crate) foreign: super::interface::ForeignImplementations,
    pub(crate) allow_all_unregistered: bool,
    allowed_unregistered: Vec<Box<str>>,
    may_need_aliases: AtomicBool,
    has_suspects: AtomicBool,
    pub(crate) has_distinct: AtomicBool,
    /// Whether a location attribute names a line of a file.
    pub(crate) has_positions: AtomicBool,
    /// Ops that have passed all checks but their `rechecks`: those that take operands, and those that do not.
    pub(crate) valid_ops: [Likenesses; 2],
    allows_threads: bool,
    pub(crate) keeps_value_names: bool,
    thread_count: OnceLock<usize>,
}

/// An interned name, such as the key of a dictionary entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identifier(NonZeroU32);

crate::support::stamp::debug_without_stamp!(Identifier);

struct IdentifierRecord {
    text: Box<str>,
    /// The name's bytes, if they are not UTF-8 and so differ from `text`.
    raw: Option<Box<[u8]>>,
    bare: bool,
}

impl IdentifierRecord {
    fn bytes(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.text.as_bytes())
    }
}

/// The interned name of an op, registered or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OpName(NonZeroU32);

crate::support::stamp::debug_without_stamp!(OpName);

/// What a context knows about all ops of one name.
pub(crate) struct OpInfo {
    pub(crate) name: Box<str>,
    /// Why no op may have the name.
    pub(crate) name_fault: Option<&'static str>,
    pub(crate) definition: Option<Shared<OpDefinition>>,
    pub(crate) traits: Traits,
    /// Whether the symbol table around the op has to check what it refers to.
    pub(crate) uses_symbols: bool,
    pub(crate) dialect: Option<Shared<DialectDefinition>>,
    pub(crate) property_names: Box<[Identifier]>,
    pub(crate) property_defaults: Box<[Option<Attribute>]>,
    pub(crate) counts: Counts,
    pub(crate) implicit_terminator: Option<OpName>,
    /// The rules whose root it is, from any dialect.
    pub(crate) rules: Vec<IndexedRules>,
}

impl Context {
    /// A context that knows the `builtin` dialect alone.
    pub fn new() -> Self {
        let mut context = Self {
            types: Interner::new(),
            attributes: Interner::new(),
            affine: Interner::new(),
            resources: boxcar::Vec::new(),
            identifiers: Interner::new(),
            op_names: Interner::new(),
            dialects: Vec::new(),
            loaded_forms: Vec::new(),
            registered_ops: HashMap::new(),
            foreign: Default::default(),
            allow_all_unregistered: false,
            allowed_unregistered: Vec::new(),
            may_need_aliases: AtomicBool::new(false),
            has_suspects: AtomicBool::new(false),
            has_distinct: AtomicBool::new(false),
            has_positions: AtomicBool::new(false),
            valid_ops: Default::default(),
            allows_threads: true,
            keeps_value_names: false,
            thread_count: OnceLock::new(),
        };
        Type::intern_presets(&context);
        Attribute::intern_presets(&context);
        context.start_stamping();
        context.register::<crate::builtin::Builtin>();
        context
    }

    fn start_stamping(&mut self) {
        let stamp = Stamp::fresh();
        (self.types.stamp, self.attributes.stamp, self.affine.stamp) = (stamp, stamp, stamp);
        (self.identifiers.stamp, self.op_names.stamp) = (stamp, stamp);
    }

    pub(crate) fn stamp(&self) -> Stamp {
        self.types.stamp
    }

    /// Registers a dialect and those that it depends on. Registering one again does nothing.
    ///
    /// # Panics
    /// If a different dialect of the same name is registered.
    pub fn register<D: Dialect>(&mut self) {
        self.register_definition(Shared::Static(D::definition()));
    }

    pub(crate) fn register_definition(&mut self, root: Shared<DialectDefinition>) {
        let first_new = self.dialects.len();
        let mut pending = vec![root];
        while let Some(dialect) = pending.pop() {
            if let Some(known) = self.dialect(&dialect.name) {
                let name = &dialect.name;
                assert!(
                    known.address() == dialect.address(),
                    "two different dialects are named `{name}`"
                );
                continue;
            }
            pending.extend(dialect.uses.iter().filter_map(|used| match used {
                Use::Compiled(definition) => Some(Shared::Static(definition())),
                Use::Registered(_) => None,
            }));
            self.dialects.push(dialect);
        }
        if self.dialects.len() == first_new {
            return;
        }
        for id in self.op_names.ids() {
            if self.op_info(OpName(id)).dialect.is_none() {
                let dialect = self.dialect(OpName(id).dialect(self)).cloned();
                self.op_names.get_mut(id).dialect = dialect;
            }
        }
        // A default may be an attribute of any of the new dialects, so the ops come last.
        for index in first_new..self.dialects.len() {
            for definition in &self.dialects[index].clone().ops {
                self.register_op(definition);
            }
            self.index_rules(&self.dialects[index].clone());
        }
        self.op_names.settle();
        self.identifiers.settle();
        self.types.settle();
        self.attributes.settle();
    }

    /// A new context that has this one's dialects, and nothing else of it.
    pub(crate) fn with_same_dialects(&self) -> Self {
        let mut context = Self::new();
        context.loaded_forms.clone_from(&self.loaded_forms);
        context.foreign.clone_from(&self.foreign);
        for dialect in &self.dialects {
            context.register_definition(dialect.clone());
        }
        context
    }

    fn index_rules(&mut self, dialect: &Shared<DialectDefinition>) {
        for (set, rules) in dialect.rule_sets.iter().enumerate() {
            for (group, rules) in rules.groups.iter().enumerate() {
                let ops: Box<[_]> = rules
                    .ops
                    .iter()
                    .map(|name| self.intern_op_name(name))
                    .collect();
                let root = self.op_names.get_mut(ops[0].0);
                root.rules.push(IndexedRules {
                    dialect: dialect.clone(),
                    set,
                    group,
                    ops,
                    filter: OnceLock::new(),
                });
            }
        }
    }

    fn register_op(&mut self, definition: &Shared<OpDefinition>) {
        let (name, env) = (self.intern_op_name(&definition.name), definition.env(self));
        let properties = definition.properties.iter();
        let names = properties
            .clone()
            .map(|property| self.identifier(&property.name))
            .collect();
        let defaults = properties
            .map(|property| Some(property.default.as_ref()?.build(&env)))
            .collect();
        let terminator = definition
            .layout
            .terminator
            .as_ref()
            .map(|name| self.intern_op_name(name));
        let info = self.op_names.get_mut(name.0);
        info.counts = Counts::of(&definition.layout);
        info.implicit_terminator = terminator;
        info.definition = Some(definition.clone());
        info.traits = Traits::of(&definition.traits);
        info.uses_symbols = definition.call.is_some() || definition.code.verify_symbols.is_some();
        info.property_names = names;
        info.property_defaults = defaults;
        self.registered_ops.insert(definition.address(), name);
    }

    /// Sets whether ops, types and attributes of any unregistered dialect are accepted.
    pub fn allow_unregistered_dialects(&mut self, allow: bool) {
        self.allow_all_unregistered = allow;
    }

    /// Accepts the ops, types and attributes of one dialect without registering it.
    pub fn allow_unregistered_dialect(&mut self, name: &str) {
        self.allowed_unregistered.push(name.into());
    }

    /// The names of the registered dialects, in alphabetical order.
    pub fn dialects(&self) -> impl Iterator<Item = &'static str> + use<> {
        let mut names: Vec<_> = self
            .dialects
            .iter()
            .map(|dialect| forever(&dialect.name))
            .collect();
        names.sort_unstable();
        names.into_iter()
    }

    pub(crate) fn registered(&self) -> &[Shared<DialectDefinition>] {
        &self.dialects
    }

    pub(crate) fn dialect(&self, name: &str) -> Option<&Shared<DialectDefinition>> {
        self.dialects.iter().find(|dialect| dialect.name == name)
    }

    pub(crate) fn allows_unregistered(&self, dialect: &str) -> bool {
        self.allow_all_unregistered
            || self
                .allowed_unregistered
                .iter()
                .any(|name| **name == *dialect)
    }

    /// Interns a name.
    pub fn identifier(&self, name: &str) -> Identifier {
        self.identifier_from_bytes(name.as_bytes())
    }

    pub(crate) fn identifier_from_bytes(&self, name: &[u8]) -> Identifier {
        Identifier(self.identifiers.intern(
            name,
            |record, name| same(record.bytes(), name),
            |name| IdentifierRecord {
                text: String::from_utf8_lossy(name).into(),
                raw: std::str::from_utf8(name).is_err().then(|| name.into()),
                bare: is_bare_identifier(name),
            },
        ))
    }

    pub(crate) fn intern_op_name(&self, name: &str) -> OpName {
        OpName(self.op_names.intern(
            name,
            |info, name| *info.name == **name,
            |name| OpInfo {
                name: name.into(),
                name_fault: match name {
                    "" => Some("empty operation name is invalid"),
                    _ if name.contains('\0') => {
                        Some("null character not allowed in operation name")
                    }
                    _ => None,
                },
                definition: None,
                traits: Traits::NONE,
                uses_symbols: false,
                dialect: self.dialect(namespace(name)).cloned(),
                property_names: Box::default(),
                property_defaults: Box::default(),
                counts: Counts::of(&NO_OP.layout),
                implicit_terminator: None,
                rules: Vec::new(),
            },
        ))
    }

    #[inline]
    pub(crate) fn op_info(&self, name: OpName) -> &OpInfo {
        self.op_names.get(name.0)
    }

    pub(crate) fn registered_op(&self, definition: &OpDefinition) -> Option<OpName> {
        self.registered_ops
            .get(&std::ptr::from_ref(definition).addr())
            .copied()
    }

    /// Whether a bare word, with its dialect or in the regions of an op that leaves that out, could
    /// start an op in custom form.
    pub(crate) fn may_name_op(&self, word: &str) -> bool {
        let has_format = |name: &str| {
            let definition = &self.op_info(self.intern_op_name(name)).definition;
            definition.as_ref().is_some_and(|found| found.has_format)
        };
        match word.contains('.') {
            true => has_format(word),
            false => self
                .dialects
                .iter()
                .any(|dialect| has_format(&format!("{}.{word}", dialect.name))),
        }
    }

    /// Makes values print under the names that they had in the text, and not under numbers.
    ///
    /// A value that a pass creates is named as usual. Bytecode has no names.
    pub fn keep_value_names(&mut self, keep: bool) {
        self.keeps_value_names = keep;
    }

    /// Lets large IR be read, verified, transformed and printed on several threads, which is the default.
    /// The output and the order of errors are the same either way.
    pub fn allow_threads(&mut self, allow: bool) {
        self.allows_threads = allow;
    }

    /// Whether all hooks that a pass may call can be run on an isolated op that has no parent.
    pub(crate) fn has_local_hooks(&self) -> bool {
        self.foreign.is_empty() && self.dialects.iter().all(|dialect| dialect.has_local_hooks)
    }

    pub(crate) fn thread_count(&self) -> usize {
        if !self.allows_threads {
            return 1;
        }
        *self
            .thread_count
            .get_or_init(crate::support::threads::available)
    }

    /// Notes an extent of a value that may hold one that prints as an alias.
    pub(crate) fn note_extent(&self, extent: Extent) {
        if extent.contextual {
            self.contextual(extent);
        }
    }

    /// Whether anything has been interned that makes a file print aliases or resources.
    pub(crate) fn may_need_aliases(&self) -> bool {
        self.may_need_aliases.load(Ordering::Relaxed)
    }

    /// Whether anything has been made that a file numbers or names in the order in which it prints.
    pub(crate) fn may_print_in_order(&self) -> bool {
        self.has_distinct.load(Ordering::Relaxed) || !self.resources.is_empty()
    }

    /// Whether any type, attribute or location has been made that the verifier has to look at.
    #[inline]
    pub(crate) fn has_suspects(&self) -> bool {
        self.has_suspects.load(Ordering::Relaxed)
    }

    pub(crate) fn note_suspect(&self) {
        self.has_suspects.store(true, Ordering::Relaxed);
    }

    /// Marks the extent of a value whose text may not read back.
    pub(crate) fn suspect(&self, extent: Extent) -> Extent {
        self.note_suspect();
        extent.marked(Marks::SUSPECT)
    }

    /// Marks the extent of a value that prints as an alias, a distinct id or a resource.
    pub(crate) fn contextual(&self, extent: Extent) -> Extent {
        self.may_need_aliases.store(true, Ordering::Relaxed);
        Extent {
            contextual: true,
            ..extent
        }
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dialects: Vec<_> = self.dialects().collect();
        f.debug_struct("Context")
            .field("dialects", &dialects)
            .finish_non_exhaustive()
    }
}

impl Identifier {
    /// The name as text. Bytes that are not UTF-8 read as U+FFFD.
    #[inline]
    pub fn as_str(self, ctx: &Context) -> &str {
        &ctx.identifiers.get(self.0).text
    }

    /// The exact bytes of the name.
    #[inline]
    pub fn as_bytes(self, ctx: &Context) -> &[u8] {
        ctx.identifiers.get(self.0).bytes()
    }

    /// The bytes of the name, and whether they print without quotes.
    #[inline]
    pub(crate) fn spelling(self, ctx: &Context) -> (&[u8], bool) {
        let record = ctx.identifiers.get(self.0);
        (record.bytes(), record.bare)
    }
}

impl OpName {
    /// A number that no other in its context has, and that is not 0.
    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0.get()
    }

    /// The op that has this full name, such as `arith.addi`. It need not be registered.
    pub fn new(ctx: &Context, name: &str) -> Self {
        ctx.intern_op_name(name)
    }

    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn as_str(self, ctx: &Context) -> &str {
        &ctx.op_info(self).name
    }

    /// The part of the name before its first dot.
    pub fn dialect(self, ctx: &Context) -> &str {
        namespace(self.as_str(ctx))
    }
}

fn namespace(op_name: &str) -> &str {
    let dot = op_name.bytes().position(|byte| byte == b'.');
    dot.map_or(op_name, |dot| &op_name[..dot])
}
