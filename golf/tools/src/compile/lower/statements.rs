//! The statements' part of the lowering.

use adit_formula::internal::Op;

use super::Lowering;
use crate::compile::tree::{Kind, Node, VariableId};
use crate::error::Result;
use crate::lua::{Kind as Lua, Node as Syntax};

const NO_GOTO: &str = "goto cannot be exported, since JavaScript has none. Use if, or break in a loop";

impl Lowering<'_, '_> {
    pub(super) fn block(&mut self, block: &Syntax) -> Result<Node> {
        let mut statements = Vec::new();
        block.children.iter().try_for_each(|statement| self.statement(statement, &mut statements))?;
        Ok(self.at.block(statements))
    }

    pub(super) fn statement(&mut self, syntax: &Syntax, statements: &mut Vec<Node>) -> Result<()> {
        let outer = std::mem::take(&mut self.undeclared);
        let mut own = Vec::new();
        self.at(syntax, |this| this.located_statement(syntax, &mut own))?;
        let undeclared = std::mem::replace(&mut self.undeclared, outer);
        statements.extend(undeclared.into_iter().map(|variable| self.at.node(Kind::Let(variable), [])).chain(own));
        Ok(())
    }

    fn located_statement(&mut self, syntax: &Syntax, statements: &mut Vec<Node>) -> Result<()> {
        let at = self.at;
        let leave = || at.node(Kind::Break, []);
        let statement = match (&syntax.kind, &syntax.children[..]) {
            (Lua::Block, _) => self.block(syntax)?,
            (Lua::Local | Lua::LocalFunction, [names, values]) => {
                names.children.iter().zip(&values.children).for_each(|(name, value)| self.note_alias(name, value));
                let variables: Vec<VariableId> = names.children.iter().map(|name| self.variable(name)).collect();
                let values = self.values_for(&names.children, &values.children)?;
                self.declare(&variables, values, statements);
                return Ok(());
            }
            (Lua::Assign, [targets, values]) => return self.assign(&targets.children, &values.children, statements),
            (Lua::If, [test, yes, no @ ..]) => {
                let [test, yes] = [self.expression(test)?, self.block(yes)?];
                at.node(Kind::If, [test, yes, no.first().map_or(Ok(at.block([])), |no| self.block(no))?])
            }
            (Lua::While, [test, block]) => {
                let exit = at.branch(self.expression(test)?, at.nil(), leave());
                at.node(Kind::Loop, [at.block([exit, self.block(block)?])])
            }
            (Lua::Repeat, [block, test]) => {
                let mut body = self.block(block)?;
                body.children.push(at.branch(self.expression(test)?, leave(), at.nil()));
                at.node(Kind::Loop, [body])
            }
            (Lua::For, [names, bounds, block]) => {
                let mut parts = Vec::new();
                for bound in &bounds.children {
                    let value = self.expression(bound)?;
                    parts.push(self.keep(value, statements));
                }
                parts.resize_with(3, || at.integer(1));
                let (variables, body) = self.loop_body(names, block)?;
                at.node(Kind::For(variables[0]), parts.into_iter().chain([body]))
            }
            (Lua::ForIn, [names, values, block]) => self.for_in(names, &values.children, block, statements)?,
            (Lua::Return, values) => at.node(Kind::Return, self.values(values)?),
            (Lua::Break, _) => leave(),
            (Lua::Goto(_), _) => at.refusal(NO_GOTO),
            (Lua::Label(_), _) => return Ok(()),
            _ => self.expression(syntax)?,
        };
        statements.push(statement);
        Ok(())
    }

    /// A function is named after its target.
    fn values_for(&mut self, targets: &[Syntax], values: &[Syntax]) -> Result<Vec<Node>> {
        let mut lowered = Vec::new();
        for (index, value) in values.iter().enumerate() {
            if index + 1 == values.len() && index + 1 < targets.len() && value.may_expand() {
                lowered.extend(self.values(&values[index..])?);
            } else {
                lowered.push(self.labelled(targets.get(index).and_then(|target| self.name_of(target)), value)?);
            }
        }
        Ok(lowered)
    }

    fn declare(&mut self, variables: &[VariableId], values: Vec<Node>, statements: &mut Vec<Node>) {
        let at = self.at;
        let mut left = variables;
        for value in values {
            statements.push(match left.split_first() {
                Some(_) if value.kind == Kind::Spread => {
                    at.node(Kind::Unpack(std::mem::take(&mut left).into()), value.children)
                }
                Some((&variable, others)) => {
                    left = others;
                    at.bind(variable, value)
                }
                None if value.kind == Kind::Spread => at.block(value.children),
                None => value,
            });
        }
        statements.extend(left.iter().map(|&variable| at.bind(variable, at.nil())));
    }

    fn assign(&mut self, targets: &[Syntax], values: &[Syntax], statements: &mut Vec<Node>) -> Result<()> {
        let at = self.at;
        let is_simple = targets.len() == 1 && values.len() == 1;
        let mut settings = Vec::new();
        for target in targets {
            let mut setting = at.node(Kind::Store, []);
            if target.kind != Lua::Index {
                let variable = self.variable(target);
                self.linker.assigned.insert(variable);
                setting.kind = Kind::Set(variable);
            }
            for part in &target.children {
                let part = self.expression(part)?;
                setting.children.push(if is_simple || part.is_literal() { part } else { self.keep(part, statements) });
            }
            settings.push(setting);
        }
        let mut values = self.values_for(targets, values)?;
        if !is_simple {
            let variables: Vec<VariableId> = targets.iter().map(|_| self.linker.variables.add("")).collect();
            self.declare(&variables, values, statements);
            values = variables.into_iter().map(|variable| at.get(variable)).collect();
        }
        settings.iter_mut().zip(values).for_each(|(setting, value)| setting.children.push(value));
        statements.extend(settings);
        Ok(())
    }

    /// The loop has variables of its own, since the block may assign to those that it sees.
    fn loop_body(&mut self, names: &Syntax, block: &Syntax) -> Result<(Vec<VariableId>, Node)> {
        let at = self.at;
        let seen: Vec<VariableId> = names.children.iter().map(|name| self.variable(name)).collect();
        let own: Vec<VariableId> = seen.iter().map(|&variable| self.linker.variables.twin_of(variable)).collect();
        let copies = seen.iter().zip(&own).map(|(&seen, &own)| at.bind(seen, at.get(own)));
        let body = at.block(copies.chain([self.block(block)?]));
        Ok((own, body))
    }

    fn for_in(&mut self, names: &Syntax, values: &[Syntax], block: &Syntax, before: &mut Vec<Node>) -> Result<Node> {
        let at = self.at;
        if let [Syntax { kind: Lua::Call, children, .. }] = values
            && let [function, table] = &children[..]
            && let Some(name @ ("pairs" | "ipairs")) = self.global_name(function)
            && names.children.len() <= 2
        {
            let table = self.expression(table)?;
            let table = self.keep(table, before);
            let (variables, body) = self.loop_body(names, block)?;
            let value = variables.get(1).copied().unwrap_or_else(|| self.linker.variables.add(""));
            return Ok(at.node(Kind::Each { is_list: name == "ipairs", key: variables[0], value }, [table, body]));
        }
        let iterator = ["next", "state", "control"].map(|name| self.linker.variables.add(name));
        let values = self.values(values)?;
        self.declare(&iterator, values, before);
        let (variables, body) = self.loop_body(names, block)?;
        let has_ended = at.operator(Op::Eq, [at.get(variables[0]), at.nil()]);
        let turn = [
            at.node(Kind::Unpack(variables.clone()), [at.node(Kind::Call, iterator.map(|it| at.get(it)))]),
            at.branch(has_ended, at.node(Kind::Break, []), at.nil()),
            at.node(Kind::Set(iterator[2]), [at.get(variables[0])]),
            body,
        ];
        Ok(at.node(Kind::Loop, [at.block(turn)]))
    }
}
