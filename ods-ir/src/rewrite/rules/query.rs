//! Answers the queries of a group of rules about one op or type.
//!
//! Invariant: each query is worked out at most once for a root, and nothing here edits the IR. What
//! rests on a hook that is missing has no answer.

use ods_program::{Field, Layout, Query, RuleGroup};
use smallvec::SmallVec;

use super::{RuleArgument, RuleHook};
use crate::core::definition::{DialectDefinition, NO_OP};
use crate::core::links::Env;
use crate::engine::{
    Accepts, Build, EvaluateCount, EvaluateTerm, Fields, Stuck, Types, View, checked_integer,
    field_attribute, member_count, optional_value,
};
use crate::rewrite::conversion::TypeConverter;
use crate::{Attribute, BlockId, Ir, OpId, OpName, RegionId, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    Op(OpId),
    Value(Value),
    /// The values of an op's field, without so many at its start.
    Values(OpId, Field, usize),
    /// A part of a value: where it starts among the converted values, and its own type.
    Part(Value, usize, Type),
    Type(Type),
    /// Any other number of types, as a range of the memo's list.
    Types(usize, usize),
    Attribute(Attribute),
    Absent,
    Number(i64),
    Bool(bool),
    Region(RegionId),
    /// The blocks of an op's successor field.
    Blocks(OpId, usize),
}

/// The answers for the current root. It is kept from one root to the next, so that none is cleared.
#[derive(Default)]
pub(crate) struct Memo {
    /// Each answer, with the number of the root that it was for.
    answers: Vec<(u64, Option<Answer>)>,
    root: u64,
    types: Vec<Type>,
}

impl Memo {
    pub(crate) fn start(&mut self, group: &RuleGroup) {
        self.root += 1;
        self.types.clear();
        if self.answers.len() < group.queries.len() {
            self.answers.resize(group.queries.len(), (0, None));
        }
    }
}

pub(crate) struct Asker<'a> {
    pub(crate) ir: &'a Ir,
    pub(crate) dialect: &'a DialectDefinition,
    pub(crate) group: &'a RuleGroup,
    /// The ops of the group.
    pub(crate) ops: &'a [OpName],
    /// The answer to each query that is a literal, where that is known already.
    pub(crate) literals: &'a [Option<Attribute>],
    pub(crate) root: Answer,
    pub(crate) conversion: Option<&'a TypeConverter<'a>>,
    pub(crate) memo: &'a mut Memo,
}

/// Whether the op may depend on its own result through a later op, as one in a graph region can.
/// A rule that looked through it could go round for ever.
fn may_close_cycle(ir: &Ir, op: OpId) -> bool {
    if ir.has_earlier_operands(op) {
        return false;
    }
    let block = ir.parent_block(op);
    let definers = |op: OpId| {
        ir.operands(op)
            .iter()
            .filter_map(|&operand| ir.defining_op(operand))
            .filter(|&other| ir.parent_block(other) == block)
    };
    let mut reached: SmallVec<[OpId; 8]> = definers(op)
        .filter(|&other| !ir.is_before(other, op))
        .collect();
    let mut next = 0;
    while let Some(&other) = reached.get(next) {
        if other == op || next == crate::limits::MAX_CYCLE_SEARCH {
            return true;
        }
        for definer in definers(other) {
            if !reached.contains(&definer) {
                reached.push(definer);
            }
        }
        next += 1;
    }
    false
}

impl<'a> Asker<'a> {
    #[inline]
    pub(crate) fn passes(&mut self, test: usize) -> bool {
        !matches!(self.ask(test), None | Some(Answer::Bool(false)))
    }

    #[inline]
    pub(super) fn ask(&mut self, query: usize) -> Option<Answer> {
        match self.memo.answers[query] {
            (root, answer) if root == self.memo.root => answer,
            _ => self.ask_afresh(query),
        }
    }

    /// The queries that match a pattern are most of those asked, and are spared the large frame of the rest.
    fn ask_afresh(&mut self, query: usize) -> Option<Answer> {
        let answer = match self.group.queries[query] {
            Query::Root => Some(self.root),
            Query::Value(op, field) => self.field_value(op, field),
            Query::Definer(value, name) => self.definer(value, name),
            Query::Constant(value) => self.constant_of(value),
            Query::Attribute(op, index) => self.field_attribute(op, index),
            Query::Same(a, b) => self.are_same(a, b).map(Answer::Bool),
            ref other => match self.literals.get(query) {
                Some(&Some(literal)) => Some(Answer::Attribute(literal)),
                _ => self.work_out(other),
            },
        };
        self.memo.answers[query] = (self.memo.root, answer);
        answer
    }

    #[inline]
    fn field_value(&mut self, op: usize, field: Field) -> Option<Answer> {
        optional_value(self.ir, self.op(op)?, field).map(Answer::Value)
    }

    #[inline]
    fn field_attribute(&mut self, op: usize, index: usize) -> Option<Answer> {
        let attribute = field_attribute(self.ir, self.op(op)?, index);
        Some(attribute.map_or(Answer::Absent, Answer::Attribute))
    }

    #[inline]
    fn definer(&mut self, value: usize, name: usize) -> Option<Answer> {
        let (ir, op) = (self.ir, self.ir.defining_op(self.value(value)?)?);
        (ir.op_name(op) == self.ops[name] && !may_close_cycle(ir, op)).then_some(Answer::Op(op))
    }

    #[inline]
    fn constant_of(&mut self, value: usize) -> Option<Answer> {
        self.ir.constant(self.value(value)?).map(Answer::Attribute)
    }

    #[inline]
    pub(super) fn op(&mut self, query: usize) -> Option<OpId> {
        if let Answer::Op(op) = self.ask(query)? {
            Some(op)
        } else {
            None
        }
    }

    fn view(&mut self, query: usize) -> Option<View<'a>> {
        Some(View::of_op(self.ir, self.op(query)?))
    }

    #[inline]
    fn value(&mut self, query: usize) -> Option<Value> {
        if let Answer::Value(value) = self.ask(query)? {
            Some(value)
        } else {
            None
        }
    }

    pub(super) fn values(&mut self, query: usize) -> Option<&'a [Value]> {
        let Answer::Values(op, field, skipped) = self.ask(query)? else {
            return None;
        };
        View::of_op(self.ir, op).values(field).get(skipped..)
    }

    pub(super) fn blocks(&mut self, query: usize) -> Option<&'a [BlockId]> {
        let Answer::Blocks(op, index) = self.ask(query)? else {
            return None;
        };
        Some(View::of_op(self.ir, op).successors(Some(index)))
    }

    pub(super) fn attribute(&mut self, query: usize) -> Option<Attribute> {
        if let Answer::Attribute(attribute) = self.ask(query)? {
            Some(attribute)
        } else {
            None
        }
    }

    pub(crate) fn types(&mut self, query: usize) -> Option<Types> {
        match self.ask(query)? {
            Answer::Type(ty) => Some(Types::from_slice(&[ty])),
            Answer::Types(start, end) => Some(Types::from_slice(&self.memo.types[start..end])),
            _ => None,
        }
    }

    fn of_types(&mut self, types: &[Type]) -> Answer {
        if let [ty] = *types {
            return Answer::Type(ty);
        }
        self.memo.types.extend_from_slice(types);
        Answer::Types(self.memo.types.len() - types.len(), self.memo.types.len())
    }

    /// The number that an answer is, or that each of its elements is.
    pub(super) fn integer(&mut self, query: usize) -> Option<i128> {
        match self.ask(query)? {
            Answer::Number(number) => Some(number.into()),
            Answer::Attribute(attribute) => {
                super::number::element(self.ir, attribute)?.as_number(self.ir)
            }
            _ => None,
        }
    }

    /// The types that stand for a type once it is converted.
    pub(super) fn converted(&self, ty: Type) -> Option<Types> {
        self.conversion
            .map_or(Some(Types::from_slice(&[ty])), |converter| {
                converter.convert(self.ir, ty).ok()
            })
    }

    pub(super) fn arguments(&mut self, queries: &[usize]) -> Option<Vec<RuleArgument>> {
        let argument = |&query: &usize| {
            Some(match self.ask(query)? {
                Answer::Value(value) => RuleArgument::Value(value),
                Answer::Values(..) => RuleArgument::Values(self.values(query)?.to_vec()),
                Answer::Type(ty) => RuleArgument::Type(ty),
                Answer::Attribute(attribute) => RuleArgument::Attribute(Some(attribute)),
                Answer::Absent => RuleArgument::Attribute(None),
                Answer::Number(number) => RuleArgument::Integer(number),
                Answer::Bool(holds) => RuleArgument::Bool(holds),
                Answer::Region(region) => RuleArgument::Region(region),
                Answer::Blocks(..) => RuleArgument::Blocks(self.blocks(query)?.to_vec()),
                Answer::Op(_) | Answer::Part(..) | Answer::Types(..) => return None,
            })
        };
        queries.iter().map(argument).collect()
    }

    #[inline(never)]
    fn work_out(&mut self, query: &Query) -> Option<Answer> {
        let (ir, env) = (self.ir, &self.dialect.env(self.ir));
        let maybe =
            |attribute: Option<Attribute>| attribute.map_or(Answer::Absent, Answer::Attribute);
        Some(match *query {
            Query::Root => self.root,
            Query::Value(op, field) => self.field_value(op, field)?,
            Query::Values(op, field) => Answer::Values(self.op(op)?, field, 0),
            Query::Member(list, index) => match self.values(list) {
                Some(values) => Answer::Value(*values.get(index)?),
                None => Answer::Type(*self.types(list)?.get(index)?),
            },
            Query::Rest(list, count) => {
                let Answer::Values(op, field, skipped) = self.ask(list)? else {
                    return None;
                };
                Answer::Values(op, field, skipped + count)
            }
            Query::Length(list, comparison, count) => {
                Answer::Bool(comparison.holds(self.values(list)?.len(), count))
            }
            Query::Definer(value, name) => self.definer(value, name)?,
            Query::Attribute(op, index) => self.field_attribute(op, index)?,
            Query::IsDefault(op, index) => {
                Answer::Bool(!self.view(op)?.is_present(Field::Attribute(index)))
            }
            Query::NamedAttribute(op, ref name) => {
                Answer::Attribute(ir.attribute(self.op(op)?, name)?)
            }
            Query::HasOnly(op, ref names) => {
                let op = self.op(op)?;
                let is_allowed =
                    |name: &str| name.contains('.') || names.iter().any(|named| named == name);
                let has_dictionary = ir
                    .opaque_properties(op)
                    .is_none_or(|all| all.as_dictionary(ir).is_some());
                let is_flat = ir.regions(op).is_empty() && ir.successors(op).is_empty();
                Answer::Bool(
                    is_flat
                        && has_dictionary
                        && ir
                            .attributes(op)
                            .all(|entry| is_allowed(entry.name.as_str(ir))),
                )
            }
            Query::Region(op, index) => Answer::Region(*ir.regions(self.op(op)?).get(index)?),
            Query::Successors(op, index) => Answer::Blocks(self.op(op)?, index),
            Query::Constant(value) => self.constant_of(value)?,
            Query::IsConstant(value) => Answer::Bool(ir.constant(self.value(value)?).is_some()),
            Query::IsNumber(constant, ref number) => {
                Answer::Bool(self.is_number(constant, number)?)
            }
            Query::Part(whole, index, count) => self.part(whole, index, count)?,
            Query::TypeOf(of) => match self.ask(of)? {
                Answer::Value(value) => Answer::Type(ir.type_of(value)),
                Answer::Part(_, _, ty) => Answer::Type(ty),
                _ => {
                    let types = ir.types_of(self.values(of)?);
                    self.of_types(&types)
                }
            },
            Query::Converted(types) => {
                let lists = self
                    .types(types)?
                    .into_iter()
                    .map(|ty| self.converted(ty))
                    .collect::<Option<Vec<_>>>()?;
                self.of_types(&lists.concat())
            }
            Query::Join(ref lists) => {
                let lists = lists
                    .iter()
                    .map(|&list| self.types(list))
                    .collect::<Option<Vec<_>>>()?;
                self.of_types(&lists.concat())
            }
            Query::Parameter(ty, form, index) => {
                let Answer::Type(ty) = self.ask(ty)? else {
                    return None;
                };
                maybe(env.form(form).type_parameters(ir, ty)?[index])
            }
            Query::Held(attribute) => Answer::Type(self.attribute(attribute)?.as_type(ir)?),
            Query::Accepts(_, ref test) if test.is_uncertain(env) => return None,
            Query::Accepts(types, ref test) => Answer::Bool(
                self.types(types)?
                    .into_iter()
                    .all(|ty| test.accepts(env, ty)),
            ),
            Query::Admits(_, ref test) if test.is_uncertain(env) => return None,
            Query::Admits(attribute, ref test) => {
                Answer::Bool(test.accepts(env, self.attribute(attribute)?))
            }
            Query::Literal(ref literal) => Answer::Attribute(literal.build(env)),
            Query::Absent => Answer::Absent,
            Query::Types(ref term, ref fields) => {
                let types = term.types(&self.fields(env, fields)?, 0).ok()?;
                self.of_types(&types)
            }
            Query::Count(ref count, ref fields) => {
                Answer::Number(count.value(&self.fields(env, fields)?).ok()?)
            }
            Query::AsAttribute(of, ref ty) => match (self.ask(of)?, ty) {
                (Answer::Type(held), _) => Answer::Attribute(Attribute::of_type(ir, held)),
                (Answer::Number(number), None) => {
                    Answer::Attribute(Attribute::integer(ir, Type::I64, number))
                }
                (answer @ Answer::Absent, _) | (answer, None) => answer,
                (_, Some(ty)) => {
                    let number = self.integer(of)?;
                    Answer::Attribute(
                        checked_integer(ir, ty.fixed(env), number)
                            .filter(|made| made.as_number(ir) == Some(number))?,
                    )
                }
            },
            // A value may have very many uses, and no rule needs to tell such numbers apart.
            Query::Uses(value) => Answer::Number(
                ir.uses(self.value(value)?)
                    .take(crate::limits::MAX_COUNTED_USES)
                    .count() as i64,
            ),
            Query::Call(hook, ref arguments) => self.call(hook, arguments)?,
            Query::Same(a, b) => Answer::Bool(self.are_same(a, b)?),
            Query::Compare(a, comparison, b) => {
                Answer::Bool(comparison.holds(self.integer(a)?, self.integer(b)?))
            }
            Query::Not(inner) => Answer::Bool(self.ask(inner)? == Answer::Bool(false)),
        })
    }

    fn part(&mut self, whole: usize, index: usize, count: usize) -> Option<Answer> {
        let (value, start, ty) = match self.ask(whole)? {
            Answer::Value(value) => (value, 0, self.ir.type_of(value)),
            Answer::Part(value, start, ty) => (value, start, ty),
            _ => return None,
        };
        let parts = self
            .conversion?
            .parts(self.ir, ty)
            .filter(|parts| parts.len() == count)?;
        let before = parts[..index]
            .iter()
            .map(|&part| Some(self.converted(part)?.len()))
            .sum::<Option<usize>>()?;
        Some(Answer::Part(value, start + before, parts[index]))
    }

    fn call(&mut self, hook: usize, arguments: &[usize]) -> Option<Answer> {
        let RuleHook::Function(function) = self.dialect.rule_hooks.get(hook)? else {
            return None;
        };
        match function(self.ir, &self.arguments(arguments)?)? {
            RuleArgument::Value(value) => Some(Answer::Value(value)),
            RuleArgument::Attribute(attribute) => {
                Some(attribute.map_or(Answer::Absent, Answer::Attribute))
            }
            RuleArgument::Type(ty) => Some(Answer::Type(ty)),
            RuleArgument::Integer(number) => Some(Answer::Number(number)),
            RuleArgument::Bool(holds) => Some(Answer::Bool(holds)),
            RuleArgument::Values(_) | RuleArgument::Region(_) | RuleArgument::Blocks(_) => None,
        }
    }

    fn are_same(&mut self, a: usize, b: usize) -> Option<bool> {
        Some(match (self.ask(a)?, self.ask(b)?) {
            (left, right) if left == right => true,
            (Answer::Value(_), _) => false,
            (Answer::Values(..), _) => self.values(a) == self.values(b),
            (Answer::Types(..), _) => self.types(a) == self.types(b),
            (Answer::Blocks(..), _) => self.blocks(a) == self.blocks(b),
            (Answer::Attribute(left), Answer::Attribute(right)) => left
                .as_number(self.ir)
                .is_some_and(|number| right.as_number(self.ir) == Some(number)),
            (Answer::Attribute(_) | Answer::Number(_), _) => self
                .integer(a)
                .is_some_and(|number| self.integer(b) == Some(number)),
            _ => false,
        })
    }

    fn fields<'e>(
        &mut self,
        env: &'e Env<'e>,
        bindings: &[(Field, usize)],
    ) -> Option<Answered<'e>> {
        let mut fields = Answered {
            env,
            types: SmallVec::new(),
            attributes: SmallVec::new(),
        };
        for &(field, query) in bindings {
            let Field::Attribute(index) = field else {
                fields.types.push((field, self.types(query)?));
                continue;
            };
            let attribute = match self.ask(query)? {
                Answer::Absent => continue,
                Answer::Type(ty) => Attribute::of_type(self.ir, ty),
                Answer::Number(number) => Attribute::integer(self.ir, Type::I64, number),
                // A constant that is a splat counts as its one number.
                Answer::Attribute(constant)
                    if matches!(self.group.queries[query], Query::Constant(_)) =>
                {
                    super::number::element(self.ir, constant).unwrap_or(constant)
                }
                _ => self.attribute(query)?,
            };
            fields.attributes.push((index, attribute));
        }
        Some(fields)
    }
}

/// Answers, as the fields that a term reads.
struct Answered<'e> {
    env: &'e Env<'e>,
    types: SmallVec<[(Field, Types); 2]>,
    attributes: SmallVec<[(usize, Attribute); 2]>,
}

impl Fields for Answered<'_> {
    fn env(&self) -> &Env<'_> {
        self.env
    }

    fn layout(&self) -> &Layout {
        &NO_OP.layout
    }

    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck> {
        let (_, types) = self
            .types
            .iter()
            .find(|(own, _)| *own == field)
            .ok_or(Stuck::Unknown)?;
        out.extend_from_slice(types);
        Ok(())
    }

    fn attribute(&self, index: usize) -> Option<Attribute> {
        self.attributes
            .iter()
            .find(|(own, _)| *own == index)
            .map(|&(_, attribute)| attribute)
    }

    fn region(&self, _: usize) -> Option<(&Ir, RegionId)> {
        None
    }

    fn member_count(&self, field: Field) -> Result<usize, Stuck> {
        if let Field::Attribute(index) = field {
            return self.attribute(index).map_or(Ok(0), |list| {
                member_count(self.env, list).ok_or(Stuck::Mismatch)
            });
        }
        let mut types = Types::new();
        self.value_types(field, &mut types).map(|()| types.len())
    }

    fn dictionary_len(&self) -> usize {
        0
    }
}
