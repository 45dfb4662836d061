//! Runs a statement's tree.
//!
//! Values are not shared as Ruby's are: `list << x` and `hash[k] = v` change the variable that they name. The two
//! agree while nothing else holds the value, and a change is refused when something does.

use std::collections::HashMap;

use super::Value;
use super::library::{self, collection, java, kernel, operator};
use super::syntax::{Block, Call, Expr, Kind};
use super::value::{Measured, check_size};
use crate::stop::{Result, Stop, fail};

/// What a script can reach outside itself.
pub(crate) trait Host {
    /// Runs a command, or says that there is none.
    fn command(&mut self, name: &str, arguments: &[Value]) -> Result<Value>;

    fn print(&mut self, text: &[u8]) -> Result<()>;

    /// Fails if the user has asked to stop. It is called at each turn of a loop.
    fn check_interrupt(&mut self) -> Result<()>;
}

pub(crate) struct Interpreter<H> {
    pub host: H,
    /// The variables of the top level, then those of each block that is running.
    scopes: Vec<HashMap<String, Value>>,
}

impl<H: Host> Interpreter<H> {
    pub fn new(host: H) -> Self {
        Self { host, scopes: vec![HashMap::new()] }
    }

    pub fn assign(&mut self, name: &str, value: Value) {
        let is_local = !name.starts_with(['@', '$']);
        let innermost = if is_local { self.scopes.len() - 1 } else { 0 };
        match self.variable(name) {
            Some(variable) => *variable = value,
            None => _ = self.scopes[innermost].insert(name.into(), value),
        }
    }

    fn variable(&mut self, name: &str) -> Option<&mut Value> {
        self.scopes.iter_mut().rev().find_map(|scope| scope.get_mut(name))
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value> {
        self.node(&expr.kind).map_err(|stop| stop.at(expr.at))
    }

    fn node(&mut self, kind: &Kind) -> Result<Value> {
        match kind {
            // A copy, so that the variable that receives it can change it.
            Kind::Literal(Value::String(bytes)) => Ok(Value::string(bytes.as_slice())),
            Kind::Literal(Value::Array(list)) => Value::array(list.items.iter().cloned()),
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Interpolation(parts) => self.interpolate(parts),
            Kind::Array(items) => Value::array(self.list(items)?),
            Kind::Hash(pairs) => self.hash(pairs),
            Kind::Splat(list) => self.evaluate(list),
            Kind::Name(name) => self.name(name),
            Kind::Assign(target, value) => self.evaluate(value).and_then(|value| self.store(target, value)),
            Kind::Update(sign, target, value) => self.update(sign, target, value),
            Kind::Binary(sign, left, right) => self.binary(sign, left, right),
            Kind::Not(operand) => Ok(Value::Bool(!self.evaluate(operand)?.is_true())),
            Kind::Call(call) => self.call(call),
            Kind::If(branches, otherwise) => self.choose(branches, otherwise.as_deref()),
            Kind::While(condition, body) => self.repeat(condition, body),
            Kind::For(items, block) => self.evaluate(items).and_then(|items| self.for_loop(items, block)),
            Kind::Sequence(statements) => self.sequence(statements),
            Kind::Break => Err(Stop::Break),
            Kind::Next => Err(Stop::Next),
        }
    }

    fn sequence(&mut self, statements: &[Expr]) -> Result<Value> {
        let Some((last, others)) = statements.split_last() else { return Ok(Value::Nil) };
        others.iter().try_for_each(|statement| self.evaluate(statement).map(drop))?;
        self.evaluate(last)
    }

    fn interpolate(&mut self, parts: &[Expr]) -> Result<Value> {
        let mut text = Vec::new();
        for part in parts {
            text.extend(self.evaluate(part)?.to_bytes());
            check_size(text.len())?;
        }
        Ok(Value::string(text))
    }

    fn list(&mut self, items: &[Expr]) -> Result<Vec<Value>> {
        let mut list = Measured::<Vec<_>>::default();
        for item in items {
            match (&item.kind, self.evaluate(item)?) {
                (Kind::Splat(_), value) => collection::items(&value)?.try_for_each(|value| list.push(value))?,
                (_, value) => list.push(value)?,
            }
        }
        Ok(list.items)
    }

    fn hash(&mut self, pairs: &[(Expr, Expr)]) -> Result<Value> {
        let mut hash = Measured::<indexmap::IndexMap<_, _>>::default();
        for (key, value) in pairs {
            hash.insert(self.key(key)?, self.evaluate(value)?)?;
        }
        Ok(Value::Hash(hash.into()))
    }

    /// A constant such as `LIMIT` stands for its own name. The command that receives it says whether it is known.
    fn key(&mut self, key: &Expr) -> Result<Value> {
        match &key.kind {
            Kind::Name(name) if is_option_name(name) && self.variable(name).is_none() => Ok(Value::string(&**name)),
            _ => self.evaluate(key),
        }
    }

    fn name(&mut self, name: &str) -> Result<Value> {
        match self.variable(name) {
            Some(value) => Ok(value.clone()),
            None if name.starts_with(|c: char| c.is_ascii_uppercase()) => java::constant(name),
            None if name.starts_with(['@', '$']) => {
                fail!("{name} has no value; the shell's own objects are not supported")
            }
            None => self.host.command(name, &[]),
        }
    }

    fn store(&mut self, target: &Expr, value: Value) -> Result<Value> {
        match &target.kind {
            Kind::Name(name) => self.assign(name, value.clone()),
            Kind::Call(call) if let (Some(hash), [key]) = (&call.receiver, &call.arguments[..]) => {
                let arguments = vec![self.key(key)?, value.clone()];
                self.change(hash, "[]=", arguments)?;
            }
            _ => fail!("only a variable, or one key of a hash, can be assigned"),
        }
        Ok(value)
    }

    fn update(&mut self, sign: &str, target: &Expr, value: &Expr) -> Result<Value> {
        let is_new = matches!(&target.kind, Kind::Name(name) if self.variable(name).is_none());
        let value = if is_new && sign == "||" { self.evaluate(value)? } else { self.binary(sign, target, value)? };
        self.store(target, value)
    }

    fn binary(&mut self, sign: &str, left: &Expr, right: &Expr) -> Result<Value> {
        let first = self.evaluate(left)?;
        match sign {
            "&&" | "||" if first.is_true() == (sign == "||") => Ok(first),
            "&&" | "||" => self.evaluate(right),
            "<<" if matches!(first, Value::Array(_) | Value::String(_)) => {
                drop(first);
                let arguments = vec![self.evaluate(right)?];
                self.change(left, "<<", arguments)
            }
            _ => operator::apply(sign, &first, &self.evaluate(right)?),
        }
    }

    /// Calls a method that changes the value of a variable.
    fn change(&mut self, target: &Expr, method: &str, arguments: Vec<Value>) -> Result<Value> {
        let variable = if let Kind::Name(name) = &target.kind { self.variable(name) } else { None };
        let Some(variable) = variable else { fail!("`{method}` is supported only on a variable") };
        library::change(variable, method, arguments)?;
        Ok(variable.clone())
    }

    fn choose(&mut self, branches: &[(Expr, Expr)], otherwise: Option<&Expr>) -> Result<Value> {
        for (condition, branch) in branches {
            if self.evaluate(condition)?.is_true() {
                return self.evaluate(branch);
            }
        }
        otherwise.map_or(Ok(Value::Nil), |branch| self.evaluate(branch))
    }

    fn repeat(&mut self, condition: &Expr, body: &Expr) -> Result<Value> {
        until_break(|| {
            while self.evaluate(condition)?.is_true() {
                self.turn(body)?;
            }
            Ok(Value::Nil)
        })
    }

    fn for_loop(&mut self, items: Value, block: &Block) -> Result<Value> {
        until_break(|| {
            for item in collection::items(&items)? {
                bindings(block, vec![item]).for_each(|(name, value)| self.assign(name, value));
                self.turn(&block.body)?;
            }
            Ok(items.clone())
        })
    }

    fn turn(&mut self, body: &Expr) -> Result<Value> {
        self.host.check_interrupt()?;
        match self.evaluate(body) {
            Err(Stop::Next) => Ok(Value::Nil),
            result => result,
        }
    }

    fn call(&mut self, Call { receiver, name, arguments, block }: &Call) -> Result<Value> {
        if let Some(target) = receiver.as_ref().filter(|_| library::CHANGES.contains(&name.as_str())) {
            let arguments = self.list(arguments)?;
            return self.change(target, name, arguments);
        }
        let receiver = receiver.as_ref().map(|receiver| self.evaluate(receiver)).transpose()?;
        let arguments = match &arguments[..] {
            [key] if name == "[]" => vec![self.key(key)?],
            all => self.list(all)?,
        };
        match (receiver, block) {
            (Some(receiver), Some(block)) => until_break(|| {
                collection::with_block(&receiver, name, &arguments, &mut |values| self.run_block(block, values))
            }),
            (None, Some(block)) if name == "loop" => until_break(|| {
                loop {
                    self.run_block(block, Vec::new())?;
                }
            }),
            (None, Some(_)) => fail!("`{name}` takes no block; to give it a hash, write {name}({{...}})"),
            (Some(table @ Value::Table(_)), None) if !matches!(name.as_str(), "name" | "to_s" | "inspect" | "nil?") => {
                self.host.command(name, &[&[table], &arguments[..]].concat())
            }
            (Some(receiver), None) => library::method(&receiver, name, &arguments),
            (None, None) => kernel::function(&mut self.host, name, &arguments),
        }
    }

    fn run_block(&mut self, block: &Block, values: Vec<Value>) -> Result<Value> {
        self.scopes.push(bindings(block, values).map(|(name, value)| (name.clone(), value)).collect());
        let result = self.turn(&block.body);
        self.scopes.pop();
        result
    }
}

fn is_option_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

fn until_break(run: impl FnOnce() -> Result<Value>) -> Result<Value> {
    match run() {
        Err(Stop::Break) => Ok(Value::Nil),
        result => result,
    }
}

/// Pairs a block's parameters with values. One array is spread over several parameters.
fn bindings(block: &Block, values: Vec<Value>) -> impl Iterator<Item = (&String, Value)> {
    let values = match &values[..] {
        [Value::Array(list)] if block.parameters.len() > 1 => list.items.clone(),
        _ => values,
    };
    block.parameters.iter().zip(values.into_iter().chain(std::iter::repeat(Value::Nil)))
}
