//! Converts types by the rules of one conversion.
//!
//! Invariant: what a type converts to converts to itself, and each type is worked out once.

use std::cell::RefCell;

use hashbrown::HashMap;
use ods_program::{Replacement, RuleGroup};

use crate::core::definition::DialectDefinition;
use crate::engine::{Types, with_element};
use crate::limits::{MAX_CONVERTED_TYPES, MAX_TYPE_CONVERSION_DEPTH};
use crate::rewrite::rules::{Answer, Asker, Memo};
use crate::{Attribute, Context, Ir, Type, TypeKind};

pub(super) type TypeRule<'p> = Box<dyn Fn(&Context, Type) -> Option<Vec<Type>> + Send + Sync + 'p>;

/// By default it changes nothing.
#[derive(Default)]
pub(crate) struct TypeConverter<'a> {
    rules: &'a [TypeRule<'a>],
    spec: Option<(&'a DialectDefinition, &'a RuleGroup)>,
    /// The dialects whose ops are to go.
    pub(crate) sources: &'a [String],
    known: RefCell<Option<HashMap<Type, Result<Types, String>>>>,
}

impl<'a> TypeConverter<'a> {
    pub(super) fn new(
        rules: &'a [TypeRule<'a>],
        spec: Option<(&'a DialectDefinition, &'a RuleGroup)>,
        sources: &'a [String],
    ) -> Self {
        Self {
            rules,
            spec: spec.filter(|(_, group)| !group.rules.is_empty()),
            sources,
            known: RefCell::default(),
        }
    }

    pub(super) fn is_identity(&self) -> bool {
        self.rules.is_empty() && self.spec.is_none()
    }

    /// What the first rule that takes the type makes of it, before those parts are converted.
    pub(crate) fn parts(&self, ir: &Ir, ty: Type) -> Option<Types> {
        let by_spec = self.spec.and_then(|(dialect, group)| {
            let mut memo = Memo::default();
            memo.start(group);
            let mut asker = Asker {
                literals: &[],
                ir,
                dialect,
                group,
                ops: &[],
                root: Answer::Type(ty),
                conversion: None,
                memo: &mut memo,
            };
            group
                .rules
                .iter()
                .flat_map(|rule| &rule.variants)
                .find_map(|variant| match variant.replacement {
                    Replacement::Types(types)
                        if variant.tests.iter().all(|&test| asker.passes(test)) =>
                    {
                        asker.types(types)
                    }
                    Replacement::Types(_) | Replacement::Values(_) | Replacement::Hook(..) => None,
                })
        });
        by_spec.or_else(|| {
            self.rules
                .iter()
                .find_map(|rule| rule(ir, ty))
                .map(Types::from_vec)
        })
    }

    /// The types that stand for `ty`, or why there are none.
    pub(crate) fn convert(&self, ir: &Ir, ty: Type) -> Result<Types, String> {
        match self.is_identity() {
            true => Ok(Types::from_slice(&[ty])),
            false => self.convert_at(ir, ty, 0),
        }
    }

    pub(super) fn convert_or_keep(&self, ir: &Ir, ty: Type) -> Types {
        self.convert(ir, ty)
            .unwrap_or_else(|_| Types::from_slice(&[ty]))
    }

    pub(super) fn changes(&self, ir: &Ir, ty: Type) -> bool {
        self.convert_or_keep(ir, ty)[..] != [ty]
    }

    /// The same attribute with the types that it holds converted, if each gives one.
    pub(super) fn attribute(&self, ir: &Ir, attribute: Attribute) -> Result<Attribute, String> {
        self.attribute_at(ir, attribute, 0)
    }

    fn attribute_at(
        &self,
        ir: &Ir,
        attribute: Attribute,
        depth: usize,
    ) -> Result<Attribute, String> {
        if let Some(ty) = attribute.as_type(ir) {
            return Ok(Attribute::of_type(ir, self.only(ir, ty, depth)?));
        }
        match attribute.as_array(ir) {
            Some(members) if members.iter().any(|member| member.as_type(ir).is_some()) => {
                let convert = |&member: &Attribute| {
                    member
                        .as_type(ir)
                        .map_or(Ok(member), |_| self.attribute_at(ir, member, depth))
                };
                Ok(Attribute::array(
                    ir,
                    &members.iter().map(convert).collect::<Result<Vec<_>, _>>()?,
                ))
            }
            _ => Ok(attribute),
        }
    }

    fn convert_at(&self, ir: &Ir, ty: Type, depth: usize) -> Result<Types, String> {
        if let Some(known) = self
            .known
            .borrow()
            .as_ref()
            .and_then(|known| known.get(&ty))
        {
            return known.clone();
        }
        if depth > MAX_TYPE_CONVERSION_DEPTH {
            return Err(format!(
                "it is still being converted after {MAX_TYPE_CONVERSION_DEPTH} steps"
            ));
        }
        let parts = match self.parts(ir, ty) {
            Some(parts) => Ok(parts),
            None => self
                .rebuilt(ir, ty, depth + 1)
                .map(|rebuilt| Types::from_slice(&[rebuilt])),
        };
        let converted = parts.and_then(|parts| {
            if parts[..] == [ty] {
                Ok(parts)
            } else {
                self.all(ir, &parts, depth + 1)
            }
        });
        self.known
            .borrow_mut()
            .get_or_insert_default()
            .insert(ty, converted.clone());
        converted
    }

    fn all(&self, ir: &Ir, types: &[Type], depth: usize) -> Result<Types, String> {
        let mut all = Types::new();
        for &ty in types {
            all.extend(self.convert_at(ir, ty, depth)?);
            if all.len() > MAX_CONVERTED_TYPES.max(types.len()) {
                return Err(format!("it gives more than {MAX_CONVERTED_TYPES} types"));
            }
        }
        Ok(all)
    }

    fn only(&self, ir: &Ir, inner: Type, depth: usize) -> Result<Type, String> {
        match self.convert_at(ir, inner, depth)?[..] {
            [only] => Ok(only),
            ref all => Err(format!(
                "the '{}' inside it converts to {} types, where one is needed",
                inner.display(ir),
                all.len()
            )),
        }
    }

    /// The same kind of type, with the types inside it converted.
    fn rebuilt(&self, ir: &Ir, ty: Type, depth: usize) -> Result<Type, String> {
        match ty.kind(ir) {
            TypeKind::Function {
                inputs, results, ..
            } => Ok(Type::function(
                ir,
                &self.all(ir, inputs, depth)?,
                &self.all(ir, results, depth)?,
            )),
            TypeKind::Tuple(members) => Ok(Type::tuple(
                ir,
                &members
                    .iter()
                    .map(|&member| self.only(ir, member, depth))
                    .collect::<Result<Vec<_>, _>>()?,
            )),
            TypeKind::Dialect(item) => {
                let form = &item.definition;
                let old = form.type_parameters(ir, ty).unwrap_or_default();
                let convert = |parameter: &Option<Attribute>| {
                    parameter
                        .map(|parameter| self.attribute_at(ir, parameter, depth))
                        .transpose()
                };
                let mut new = old.iter().map(convert).collect::<Result<Vec<_>, _>>()?;
                if new != old {
                    form.validate(ir, &mut new).map_err(|why| why.to_string())?;
                }
                Ok(form.intern_type(ir, &new))
            }
            kind => {
                let Some(old) = ty.element_type(ir) else {
                    return Ok(ty);
                };
                let new = self.only(ir, old, depth)?;
                let rebuilt = match kind {
                    _ if new == old => Some(ty),
                    TypeKind::Complex(_) => new.is_complex_part(ir).then(|| Type::complex(ir, new)),
                    _ => with_element(ir, ty, new),
                };
                rebuilt.ok_or_else(|| format!("'{}' cannot be its element", new.display(ir)))
            }
        }
    }
}
