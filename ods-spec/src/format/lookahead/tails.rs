//! Keeps an optional last part of an op apart from the op's location and from the next op.
//!
//! Where an op may end, the engine does not take a part that starts with `loc(`, with `%x =`, or with
//! the name of an op. In ``($tag^)?``, that is right unless `tag` holds a location, so the printer
//! tests for that. With ``(`loc` `(` $line^ `)`)?`` it is never right, so the format is refused.

use super::Lookahead;
use super::automaton::{Edge, Gap, StateId};
use super::conflict::Conflict;
use crate::model::{Directive, Tail, Test, Token, TokenKind};

impl<'g> Lookahead<'g> {
    fn may_start_line(&self, tail: StateId, edge: Edge<'g>) -> bool {
        edge.gap == Gap::Line || self.automaton.line_starts.contains(&tail)
    }

    /// Refuses an optional tail that the engine would always take for what follows the op.
    pub(super) fn check_next_op(&self, own: StateId, edge: Edge<'g>) -> Result<(), Conflict<'g>> {
        let (owner, token) = (self.automaton.owner, &edge.start.token);
        let (telling, what): (&[_], _) = match token {
            Token::Value => (&[TokenKind::Equal], "the next op's results"),
            _ if *token != Token::AttributeWord
                && owner.includes(token, &Token::literal("loc")) =>
            {
                (&[TokenKind::LeftParen], "the op's location")
            }
            _ if !self.may_start_line(own, edge) => return Ok(()),
            Token::Mark(TokenKind::RightBrace) => {
                return Err(Conflict::NextOp(edge.node, "the end of the region"));
            }
            Token::Block => (&[TokenKind::Colon, TokenKind::LeftParen], "the next block"),
            Token::Hash | Token::Bang => (&[TokenKind::Equal], "the definition of an alias"),
            _ if owner.overlap(token, &Token::String) => (&[TokenKind::LeftParen], "the next op"),
            _ => return Ok(()),
        };
        let names_op = |edge: &Edge<'_>| {
            [Token::Word, Token::String]
                .iter()
                .any(|name| owner.overlap(name, &edge.start.token))
        };
        for (second, pair) in self.seconds(edge) {
            if matches!(second, Some(Token::Mark(kind)) if telling.contains(kind))
                && (*token != Token::Value
                    || pair.second.is_some_and(|equals| {
                        self.printed(&[equals.next]).edges.iter().any(names_op)
                    }))
            {
                return Err(Conflict::NextOp(edge.node, what));
            }
        }
        Ok(())
    }

    /// Has the printer test each start of the optional tail at `own` that only some ops make unclear.
    pub(super) fn protect_tail(&mut self, own: StateId) {
        let owner = self.automaton.owner;
        for edge in self.printed(&[own]).edges {
            let (node, starts_line) = (
                &self.automaton.tree.nodes[edge.node],
                self.may_start_line(own, edge),
            );
            let (tail, name) = match (&edge.start.token, node.element.directive()) {
                (Token::Keyword(word), _) if starts_line || word.contains('.') => {
                    (Tail::Keyword(word.clone()), &**word)
                }
                (
                    Token::Word
                    | Token::AttributeWord
                    | Token::TypeWord
                    | Token::Case(_)
                    | Token::Any,
                    Some(
                        Directive::Attribute(index, spelling) | Directive::List(index, spelling, _),
                    ),
                ) => {
                    // Of the builtin words, only `loc` is unclear in the middle of a line.
                    let is_clear = match edge.start.token {
                        Token::TypeWord => true,
                        Token::AttributeWord => !self.automaton.may_be_location(*index),
                        _ => false,
                    };
                    if is_clear && !starts_line {
                        continue;
                    }
                    (
                        Tail::Attribute(*index, spelling.clone()),
                        owner.attributes[*index].name.text.as_str(),
                    )
                }
                _ => continue,
            };
            let text = format!("`{name}` does not read as a location or as the next op");
            self.tails
                .push((node.run, Test::ContinuesOp(tail, starts_line), text));
        }
    }
}
