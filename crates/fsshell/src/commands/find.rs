//! `-find`. Hadoop has no `-or` or `-not`, so an expression is a list of steps that ends at the first false one.

use howdah_fs::NamePattern;

use crate::Shell;
use crate::fault::{Fault, Outcome};
use crate::options::Options;

enum Step {
    Name { pattern: NamePattern, ignores_case: bool },
    Print { ending: char },
}

pub(super) fn find(shell: &mut Shell, args: &[String]) -> Outcome {
    let options = Options::parse(args, "L H *", 1..)?;
    let (paths, expression) =
        options.rest.split_at(options.rest.iter().take_while(|arg| !arg.starts_with('-')).count());
    let (steps, here) = (parse(expression)?, [".".to_owned()]);
    shell.each(if paths.is_empty() { &here } else { paths }, |shell, item| {
        shell.walk(item, &mut |shell, item| {
            for step in &steps {
                match step {
                    Step::Name { pattern, ignores_case: true } if pattern.matches(&item.path.name().to_lowercase()) => {
                    }
                    Step::Name { pattern, ignores_case: false } if pattern.matches(item.path.name()) => {}
                    Step::Name { .. } => break,
                    Step::Print { ending } => shell.print_part(format_args!("{item}{ending}")),
                }
            }
            Ok(true)
        })
    })
}

fn parse(expression: &[String]) -> Outcome<Vec<Step>> {
    let (mut steps, mut args) = (Vec::new(), expression.iter());
    while let Some(arg) = args.next() {
        steps.push(match arg.as_str() {
            "-name" | "-iname" => {
                let text = args.next().ok_or_else(|| Fault::Usage(format!("{arg} needs a pattern")))?;
                let ignores_case = arg == "-iname";
                let pattern = NamePattern::new(&if ignores_case { text.to_lowercase() } else { text.clone() })?;
                Step::Name { pattern, ignores_case }
            }
            "-print" => Step::Print { ending: '\n' },
            "-print0" => Step::Print { ending: '\0' },
            "-a" | "-and" | "(" | ")" => continue,
            _ => return Err(Fault::Path(format!("Unexpected argument: {arg}"))),
        });
    }
    if !steps.iter().any(|step| matches!(step, Step::Print { .. })) {
        steps.push(Step::Print { ending: '\n' });
    }
    Ok(steps)
}
