//! Two inputs with a mapper each: joins lines of `customer<TAB>name` to lines of `customer,amount`.
//!
//! Run it as `join CUSTOMERS ORDERS OUT`. It writes each customer's name and the sum of their orders.

use howdah_mapreduce::prelude::*;

/// A customer's name, or an order's amount.
type Row = (Text, f64);

fn join(conf: &JobConf) -> Result<Job> {
    let customers = Job::input(KeyValueTextInputFormat)
        .at([conf.require("join.customers")?])
        .map(|customer, name, out: &mut Context<Text, Row>| out.write(customer, (name, 0.0)));
    let orders = Job::input(TextInputFormat).map(|_, line, out: &mut Context<Text, Row>| {
        let mut fields = fields(line, b',');
        match (fields.next(), fields.rest().and_then(decimal)) {
            (Some(customer), Some(amount)) => out.write(customer, (b"", amount)),
            _ => Err(Error::new("a line must be `customer,amount`")),
        }
    });
    // Values come in the order of the input, so a customer's name comes before their orders.
    Ok(customers
        .and(orders)
        .reduce(|_, mut rows, out: &mut Context<Text, f64>| match rows.next() {
            Some((Text(name), _)) if !name.is_empty() => {
                out.write(&name, rows.map(|(_, amount)| amount).fold(0.0, |a, b| a + b))
            }
            _ => out.count("join", "Unknown customers", 1),
        })
        .output(TextOutputFormat))
}

fn main() -> std::process::ExitCode {
    Program::new().job("join", join).main(|driver, args| {
        let [customers, orders, output] = args else { return Err(Error::usage("usage: join CUSTOMERS ORDERS OUT")) };
        let mut job = driver.job("join");
        job.add_input(orders).set_output(output).set_literal("join.customers", customers);
        driver.run(&job).map(drop)
    })
}
