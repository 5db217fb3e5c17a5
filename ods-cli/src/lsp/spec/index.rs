//! Finds the declaration that a name of a spec means, as the checker would.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use heck::ToSnakeCase;
use ods_spec::{Source, vocabulary};

use super::places::{self, Namespace, Place};
use crate::loader::used_by;
use crate::outline::{Kind, Outline, Token};

/// A token of one of the index's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub file: usize,
    pub token: usize,
}

/// A file, and a statement of it that is in no block.
type Item = (usize, usize);

/// A name where it is declared.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub site: Site,
    pub namespace: Namespace,
    pub statement: usize,
    item: Item,
}

/// One spec.
pub struct File<'a> {
    pub source: &'a Source,
    pub outline: Outline<'a>,
    pub dialect: &'a str,
    /// The file itself, and then those that it uses.
    pub visible: Vec<usize>,
    pub declarations: HashMap<&'a str, Vec<Declaration>>,
}

/// Some specs and all that they use. File 0 is the first of them.
pub struct Index<'a> {
    pub files: Vec<File<'a>>,
    /// The templates and `syntax` items that each item names, and the reverse.
    parts: HashMap<Item, Vec<Item>>,
    users: HashMap<Item, Vec<Item>>,
    built_in: HashSet<&'static str>,
}

/// The Rust path of a `use`.
pub fn used_path(outline: &Outline<'_>, statement: usize) -> String {
    let head = outline.statements[statement].head.clone();
    head.skip(1).map(|at| outline.text(at)).collect()
}

impl<'a> File<'a> {
    fn new(file: usize, source: &'a Source, visible: Vec<usize>) -> Self {
        let outline = Outline::of(&source.text);
        let mut declarations = HashMap::<_, Vec<_>>::new();
        for statement in 0..outline.statements.len() {
            let item = (
                file,
                outline.enclosing(statement).last().unwrap_or(statement),
            );
            for (token, namespace) in places::declarations(&outline, statement) {
                let named = declarations
                    .entry(outline.tokens[token].name())
                    .or_default();
                named.push(Declaration {
                    site: Site { file, token },
                    namespace,
                    statement,
                    item,
                });
            }
        }
        Self {
            source,
            outline,
            dialect: crate::loader::dialect_name(source),
            visible,
            declarations,
        }
    }

    fn named(
        &self,
        name: &str,
        namespace: Namespace,
    ) -> impl Iterator<Item = &Declaration> + use<'_, 'a> {
        let named = self.declarations.get(name).into_iter().flatten();
        named.filter(move |declaration| declaration.namespace == namespace)
    }
}

/// `start` and all that `edges` lead to from there.
fn reach(start: impl IntoIterator<Item = Item>, edges: &HashMap<Item, Vec<Item>>) -> HashSet<Item> {
    let mut pending = Vec::from_iter(start);
    let mut reached = HashSet::from_iter(pending.iter().copied());
    while let Some(item) = pending.pop() {
        let next = edges.get(&item).into_iter().flatten();
        pending.extend(next.filter(|&&next| reached.insert(next)));
    }
    reached
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a [Source]) -> Self {
        let mut numbers = HashMap::new();
        let mut all = Vec::from_iter(sources);
        all.extend(used_by(sources).into_iter().map(|(_, used)| used));
        all.retain(|source| {
            let next = numbers.len();
            *numbers.entry(&source.name).or_insert(next) == next
        });
        let files = all.iter().enumerate().map(|(file, source)| {
            let used = source
                .uses
                .iter()
                .filter_map(|(_, used)| numbers.get(&used.name));
            File::new(
                file,
                source,
                [&file].into_iter().chain(used).copied().collect(),
            )
        });
        let mut index = Self {
            files: files.collect(),
            parts: HashMap::new(),
            users: HashMap::new(),
            built_in: vocabulary::constraints()
                .into_iter()
                .chain(vocabulary::traits())
                .collect(),
        };
        for (user, part) in Vec::from_iter(index.sites().filter_map(|site| index.expansion(site))) {
            index.parts.entry(user).or_default().push(part);
            index.users.entry(part).or_default().push(user);
        }
        index
    }

    /// Every word and variable.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        let files = self.files.iter().enumerate();
        let sites = files.flat_map(|(file, own)| {
            (0..own.outline.tokens.len()).map(move |token| Site { file, token })
        });
        sites.filter(|&site| self.token(site).is_name())
    }

    /// The item around a word, and the template or `syntax` that the word puts into it.
    fn expansion(&self, site: Site) -> Option<(Item, Item)> {
        match places::place(self.outline(site), site.token) {
            Place::Name(namespace @ (Namespace::Trait | Namespace::Syntax)) => Some((
                self.item_around(site)?,
                self.item_named(site, namespace)?.item,
            )),
            _ => None,
        }
    }

    pub fn outline(&self, site: Site) -> &Outline<'a> {
        &self.files[site.file].outline
    }

    pub fn source(&self, site: Site) -> &'a Source {
        self.files[site.file].source
    }

    pub fn token(&self, site: Site) -> &Token<'a> {
        &self.outline(site).tokens[site.token]
    }

    /// The offsets of a name, without its `$`.
    pub fn offsets(&self, site: Site) -> Range<usize> {
        let token = self.token(site);
        token.end() - token.name().len()..token.end()
    }

    /// The word or variable of the first file that touches an offset.
    pub fn name_at(&self, offset: usize) -> Option<Site> {
        let tokens = &self.files.first()?.outline.tokens;
        let after = tokens.partition_point(|token| token.start <= offset);
        let touches = |&at: &usize| tokens[at].is_name() && offset <= tokens[at].end();
        let token = (after.saturating_sub(2)..after).rev().find(touches)?;
        Some(Site { file: 0, token })
    }

    /// The op, type or attribute of the first file that has this name in MLIR's text.
    pub fn with_mnemonic(&self, keyword: &str, mnemonic: &str) -> Option<Site> {
        let outline = &self.files.first()?.outline;
        let items = outline
            .items()
            .filter(|&item| outline.keyword(item) == keyword);
        let token = items.filter_map(|item| outline.name(item)).find(|&name| {
            match outline.text(name + 1).strip_prefix('"') {
                Some(given) => given.trim_end_matches('"') == mnemonic,
                None => outline.text(name).to_snake_case() == mnemonic,
            }
        })?;
        Some(Site { file: 0, token })
    }

    /// What is declared at this very token.
    pub fn declaration(&self, site: Site) -> Option<&Declaration> {
        let named = self.files[site.file]
            .declarations
            .get(self.token(site).name())?;
        let at = named.binary_search_by_key(&site, |declaration| declaration.site);
        named.get(at.ok()?)
    }

    fn item_around(&self, site: Site) -> Option<Item> {
        let outermost = self
            .outline(site)
            .enclosing(self.token(site).statement?)
            .last();
        Some((site.file, outermost?))
    }

    /// The files in which the name at a site is looked for.
    pub fn searched(&self, site: Site) -> impl Iterator<Item = &File<'a>> {
        let dialect = places::qualifier(self.outline(site), site.token);
        let dialect = dialect.map(|at| self.outline(site).text(at));
        let visible = self.files[site.file]
            .visible
            .iter()
            .map(|&file| &self.files[file]);
        visible.filter(move |file| dialect.is_none_or(|dialect| dialect == file.dialect))
    }

    fn item_named(&self, site: Site, namespace: Namespace) -> Option<&Declaration> {
        let name = self.token(site).name();
        self.searched(site)
            .find_map(|file| file.named(name, namespace).next())
    }

    /// Whether a parameter of an item or of a `for` is in sight at a site, and is spelled like it.
    pub fn sees_parameter(&self, site: Site, parameter: &Declaration) -> bool {
        let around = self.token(site).statement.into_iter();
        let mut around = around.flat_map(|statement| self.outline(site).enclosing(statement));
        parameter.site.file == site.file
            && around.any(|statement| statement == parameter.statement)
            && self.token(parameter.site).kind == self.token(site).kind
    }

    /// The item around a site with all that it expands to, and perhaps the same for each of its users.
    fn family(&self, site: Site, with_users: bool) -> HashSet<Item> {
        let item = self.item_around(site);
        match with_users {
            true => reach(reach(item, &self.users), &self.parts),
            false => reach(item, &self.parts),
        }
    }

    /// The members that the item around a site has, with its templates.
    ///
    /// A template or a `syntax` also sees those of the items that use it.
    pub fn members(&self, site: Site, namespace: Namespace) -> Vec<Site> {
        let (own, all) = (self.family(site, false), self.family(site, true));
        let declarations = self
            .files
            .iter()
            .flat_map(|file| file.declarations.values().flatten());
        let mut members = Vec::from_iter(
            declarations.filter(|it| it.namespace == namespace && all.contains(&it.item)),
        );
        members.sort_by_key(|it| (!own.contains(&it.item), it.site));
        members.iter().map(|it| it.site).collect()
    }

    fn member_named(&self, owner: Site, name: &str, namespace: Namespace) -> Vec<Site> {
        let among = |items: HashSet<Item>| {
            let members = items.into_iter().flat_map(|item| {
                let named = self.files[item.0]
                    .declarations
                    .get(name)
                    .map_or(&[][..], |named| named);
                let from_item = &named[named.partition_point(|it| it.item < item)..];
                from_item.iter().take_while(move |it| it.item == item)
            });
            let sites = members
                .filter(|it| it.namespace == namespace)
                .map(|it| it.site);
            Vec::from_iter(BTreeSet::from_iter(sites))
        };
        match among(self.family(owner, false)) {
            own if own.is_empty() => among(self.family(owner, true)),
            own => own,
        }
    }

    /// What has the fields that a [`Place::FieldOf`] means: ops, or the attribute that a `$field` holds.
    pub fn owners_at(&self, site: Site) -> Vec<Site> {
        if self.token(site).kind != Kind::Variable {
            return self.ops_at(site);
        }
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.leads_to(site)));
        while let Some(next) = pending
            .pop()
            .filter(|_| found.len() < ods_spec::limits::MAX_EXPANSION)
        {
            let head = self.outline(next.site).statements[next.statement]
                .head
                .clone();
            let words = head
                .map(|token| Site { token, ..next.site })
                .filter(|&it| self.token(it).kind == Kind::Word);
            pending.extend(words.filter_map(|word| self.leads_to(word)));
            found.push(next.site);
        }
        found.retain(|&it| matches!(self.outline(it).text_before(it.token), "attribute" | "type"));
        found
    }

    /// The ops that the word at a site means: one, or one for each row of a `for`.
    fn ops_at(&self, site: Site) -> Vec<Site> {
        if self.token(site).kind != Kind::Word {
            return Vec::new();
        }
        let written = match self.parameter(site) {
            Some(variable) => places::column_of(self.outline(site), variable.token),
            None => vec![site.token],
        };
        let tokens = written
            .into_iter()
            .filter(|&at| at < self.outline(site).tokens.len());
        let ops = tokens.filter_map(|token| self.item_named(Site { token, ..site }, Namespace::Op));
        ops.map(|op| op.site).collect()
    }

    fn parameter(&self, site: Site) -> Option<Site> {
        let named = self.files[site.file].named(self.token(site).name(), Namespace::Parameter);
        let innermost = named
            .filter(|parameter| self.sees_parameter(site, parameter))
            .last();
        innermost.map(|parameter| parameter.site)
    }

    /// The variables of the rule around a site, in order. The rows of a `for` are in each of its rules.
    pub fn bindings(&self, site: Site) -> impl Iterator<Item = impl Iterator<Item = Site>> {
        let outline = self.outline(site);
        let rules = match self.token(site).statement {
            Some(own) if outline.keyword(own) == "for" => outline.statements[own].children.clone(),
            own => Vec::from_iter(own.and_then(|own| outline.rule_of(own))),
        };
        rules.into_iter().map(move |rule| {
            let rule = &outline.statements[rule];
            let sites = (rule.head.start..rule.end).map(move |token| Site { token, ..site });
            sites.filter(|&site| self.token(site).kind == Kind::Variable)
        })
    }

    /// What can stand at a site, and the site that decides it. Only in a row of a `for` is that another.
    pub fn place(&self, site: Site) -> (Place, Site) {
        let outline = self.outline(site);
        let own = places::place(outline, site.token);
        match places::first_use_of_cell(outline, site.token) {
            Some(token) if own == Place::Name(Namespace::Op) => {
                (places::place(outline, token), Site { token, ..site })
            }
            _ => (own, site),
        }
    }

    /// The declarations that a word or variable means. A declaration means itself.
    pub fn resolve(&self, site: Site) -> Vec<Site> {
        if self.declaration(site).is_some() {
            return vec![site];
        }
        let name = self.token(site).name();
        let (place, context) = self.place(site);
        match place {
            Place::Keyword | Place::Kind | Place::Foreign => Vec::new(),
            Place::Path => Vec::from_iter(self.used_dialect(site)),
            Place::Binding => self
                .bindings(site)
                .filter_map(|mut rule| rule.find(|&it| self.token(it).name() == name))
                .collect(),
            Place::FieldOf(token) => {
                let ops = self.owners_at(Site { token, ..site }).into_iter();
                ops.flat_map(|op| self.member_named(op, name, Namespace::Field))
                    .collect()
            }
            Place::Name(namespace) => self.resolve_name(site, namespace, context),
        }
    }

    fn resolve_name(&self, site: Site, namespace: Namespace, context: Site) -> Vec<Site> {
        let token = self.token(site);
        let is_plain = places::qualifier(self.outline(site), site.token).is_none();
        let takes_parameters = !matches!(namespace, Namespace::Dialect | Namespace::Syntax);
        if is_plain && takes_parameters {
            if let Some(parameter) = self.parameter(site) {
                return vec![parameter];
            }
            for local in [Namespace::Field, Namespace::Variable] {
                let is_wanted = match local {
                    Namespace::Field => namespace == local,
                    _ => {
                        token.kind == Kind::Word
                            && matches!(namespace, Namespace::Constraint | Namespace::Field)
                    }
                };
                let members = is_wanted.then(|| self.member_named(site, token.name(), local));
                if let Some(members) = members.filter(|members| !members.is_empty()) {
                    return members;
                }
            }
        }
        if token.kind == Kind::Variable {
            return Vec::new();
        }
        let is_open = !self.built_in.contains(token.text);
        let spaces: &[_] = match namespace {
            Namespace::Op if is_open => &[Namespace::Op, Namespace::Constraint, Namespace::Other],
            Namespace::Constraint | Namespace::Field if is_open => {
                &[Namespace::Constraint, Namespace::Other]
            }
            Namespace::Field => &[Namespace::Constraint],
            _ => &[namespace],
        };
        let item = spaces
            .iter()
            .find_map(|&space| self.item_named(site, space));
        let is_value = matches!(namespace, Namespace::Constraint | Namespace::Op);
        let case = is_value
            .then(|| self.case(token.text, context, item.is_none() && is_open))
            .flatten();
        Vec::from_iter(case.or(item.map(|item| item.site)))
    }

    /// The case with this name of an enum that the statement leads to or, failing that, of `any`.
    fn case(&self, name: &str, site: Site, any: bool) -> Option<Site> {
        let outline = self.outline(site);
        let cases = Vec::from_iter(
            self.files
                .iter()
                .flat_map(|file| file.named(name, Namespace::Case)),
        );
        let statement = &outline.statements[self.token(site).statement?];
        let follows_equals = (statement.head.start..site.token).any(|at| outline.text(at) == "=");
        let is_definition = statement.parent.is_none() && self.token(site).parent.is_none();
        let is_literal =
            follows_equals && !is_definition || places::is_named_argument(outline, site.token);
        if cases.is_empty() || !any && !is_literal {
            return None;
        }
        let own = self.item_around(site)?;
        let mut pending = vec![(site.file, statement.head.start..site.token)];
        let (mut seen, mut enums) = (HashSet::new(), vec![own]);
        while let Some((file, tokens)) = pending.pop() {
            // The nearest name comes first, so that `$a = X, $b = Y` asks each field about its own.
            for next in tokens
                .rev()
                .filter_map(|token| self.leads_to(Site { file, token }))
            {
                if seen.insert(next.site) {
                    let (file, tokens) = (
                        next.site.file,
                        &self.outline(next.site).statements[next.statement],
                    );
                    pending.insert(0, (file, tokens.head.start..tokens.end));
                    enums.push((file, next.statement));
                }
            }
        }
        let led_to = enums
            .iter()
            .find_map(|item| cases.iter().find(|case| case.item == *item));
        led_to
            .or(cases.first().filter(|_| any))
            .map(|case| case.site)
    }

    /// The field or the constraint that a token names.
    fn leads_to(&self, site: Site) -> Option<&Declaration> {
        let token = self.token(site);
        if !token.is_name() || self.declaration(site).is_some() {
            return None;
        }
        match places::place(self.outline(site), site.token) {
            Place::Name(Namespace::Constraint) => self.item_named(site, Namespace::Constraint),
            Place::Name(Namespace::Field) => self.declaration(
                *self
                    .member_named(site, token.name(), Namespace::Field)
                    .first()?,
            ),
            Place::FieldOf(owner) if self.outline(site).tokens[owner].kind == Kind::Word => {
                self.declaration(*self.resolve(site).first()?)
            }
            _ => None,
        }
    }

    /// The name of the dialect that a `use` brings in.
    fn used_dialect(&self, site: Site) -> Option<Site> {
        let path = used_path(self.outline(site), self.token(site).statement?);
        let (_, used) = self
            .source(site)
            .uses
            .iter()
            .find(|(own, _)| *own == path)?;
        let file = self
            .files
            .iter()
            .find(|file| file.source.name == used.name)?;
        Some(file.named(file.dialect, Namespace::Dialect).next()?.site)
    }
}
