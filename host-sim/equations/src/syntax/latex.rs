//! Equations as LaTeX, in the order and the form in which they are written.

use super::{Formula, Item, lines};
use crate::function::Function;
use crate::source::Source;

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma \
    tau phi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega";
/// On one side of an equation. More could not be read, and are slow to typeset.
const MOST_ITEMS: usize = 600;

/// How tightly a term holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Fraction,
    Power,
    Atom,
}

struct Term {
    text: String,
    binding: Binding,
    /// `Negate` or `Invert`, which the sum or the product that takes this term writes in its own way.
    inverse: Option<Item>,
    /// Of a difference: that its first side is the greater, which is what `if` asks.
    comparison: Option<String>,
}

impl Term {
    fn new(text: String, binding: Binding) -> Self {
        Self {
            text,
            binding,
            inverse: None,
            comparison: None,
        }
    }

    fn is_negated(&self) -> bool {
        matches!(self.inverse, Some(Item::Negate))
    }

    fn signed_binding(&self) -> Binding {
        if self.is_negated() {
            Binding::Sum
        } else {
            self.binding
        }
    }

    /// With its sign, and in brackets if it is looser than `least`.
    fn within(&self, least: Binding) -> String {
        let sign = if self.is_negated() { "-" } else { "" };
        match self.signed_binding() < least {
            true => format!("\\left({sign}{}\\right)", self.text),
            false => format!("{sign}{}", self.text),
        }
    }
}

/// Each equation in `text`, or none if it has a mistake.
pub fn latex(text: &str) -> Vec<String> {
    let source = Source::new("", text);
    let lines = lines(&source, (0..text.len()).into()).unwrap_or_default();
    let side = |formula: &Formula| match formula.len() <= MOST_ITEMS {
        true => term(&source, formula).within(Binding::Sum),
        false => "\\cdots".into(),
    };
    Vec::from_iter(
        lines
            .iter()
            .map(|it| format!("{} = {}", side(&it.left), side(&it.right))),
    )
}

fn term(source: &Source, formula: &Formula) -> Term {
    let mut stack: Vec<Term> = Vec::new();
    for (item, span) in formula {
        let mut operands = stack.split_off(stack.len() - item.operands());
        let term = match *item {
            Item::Number(value, unit) => number(value, source.get(*span), source.get(unit)),
            Item::Name(span, primes) => Term::new(name(source.get(span), primes), Binding::Atom),
            Item::Negate => Term {
                inverse: Some(Item::Negate),
                ..Term::new(operands[0].within(Binding::Product), Binding::Product)
            },
            Item::Invert => Term {
                inverse: Some(Item::Invert),
                ..Term::new(
                    operands[0].within(Binding::Sum),
                    operands[0].signed_binding(),
                )
            },
            Item::Sum(_) => sum(&operands),
            Item::Product(_) => product(operands),
            Item::Call(function, _) => call(function, &operands),
            Item::Previous(ref inner) => call(Function::Previous, &[term(source, inner)]),
            Item::Swap => {
                stack.extend(operands.pop());
                operands.remove(0)
            }
        };
        stack.push(term);
    }
    (stack.pop()).unwrap_or(Term::new(String::new(), Binding::Atom))
}

fn number(value: f64, written: &str, unit: &str) -> Term {
    let digits = written.strip_suffix(unit).unwrap_or(written).trim();
    // A raised digit, as in x², is written otherwise than its value.
    let digits = (digits.parse::<f64>()).map_or_else(|_| value.to_string(), |_| digits.into());
    let (mut text, mut binding) = match digits.split_once(['e', 'E']) {
        Some((front, power)) => (format!("{front}\\times 10^{{{power}}}"), Binding::Product),
        None => (digits, Binding::Atom),
    };
    if !unit.is_empty() {
        let unit = unit.replace(['*', '·'], "\\cdot ").replace('µ', "\\mu ");
        (text, binding) = (format!("{text}\\,\\mathrm{{{unit}}}"), Binding::Product);
    }
    Term::new(text, binding)
}

/// One letter is italic, with any digits below it. A word is upright.
fn name(written: &str, primes: usize) -> String {
    let stem = written.trim_end_matches(|it: char| it.is_ascii_digit());
    let (stem, below) = match written.split_once('_') {
        Some((stem, below)) if stem.chars().count() == 1 => (stem, below),
        _ => written.split_at(stem.len()),
    };
    let upright = |word: &str| format!("\\text{{{}}}", word.replace('_', "\\_"));
    let symbol = match stem {
        _ if GREEK.split_whitespace().any(|it| it == stem) => format!("\\{stem} "),
        _ if stem.chars().count() == 1 && stem != "_" => stem.into(),
        _ => upright(stem),
    };
    let is_letter = !symbol.starts_with("\\text");
    let (symbol, primes) = match primes {
        1 if is_letter => (format!("\\dot{{{symbol}}}"), 0),
        2 if is_letter => (format!("\\ddot{{{symbol}}}"), 0),
        _ => (symbol, primes),
    };
    let below = (!below.is_empty()).then(|| format!("_{{{}}}", upright(below)));
    match format!("{symbol}{}", below.unwrap_or_default()) {
        text if primes == 0 => text,
        text => format!("{{{text}{}}}", "'".repeat(primes)),
    }
}

fn sum(terms: &[Term]) -> Term {
    let rest = terms[1..].iter().map(|it| match it.is_negated() {
        true => format!(" - {}", it.text),
        false => format!(" + {}", it.within(Binding::Product)),
    });
    let text = terms[0].within(Binding::Sum) + &String::from_iter(rest);
    let greater =
        |[left, right]: &[Term; 2]| format!("{} > {}", left.within(Binding::Sum), right.text);
    Term {
        comparison: terms.as_array().map(greater),
        ..Term::new(text, Binding::Sum)
    }
}

/// What comes after the last division stands beside the fraction, as in `g / l * sin(x)`.
fn product(mut factors: Vec<Term>) -> Term {
    let is_negated = factors[0].inverse.take().is_some();
    let is_below = |it: &Term| matches!(it.inverse, Some(Item::Invert));
    let beside = factors.split_off(
        factors
            .iter()
            .rposition(is_below)
            .map_or(0, |last| last + 1),
    );
    let (below, above): (Vec<_>, Vec<_>) = factors.into_iter().partition(is_below);
    let part = |factors: &[Term]| match factors {
        [only] => only.within(Binding::Sum),
        _ => side_by_side(factors),
    };
    let fraction = (!below.is_empty()).then(|| {
        let text = format!("\\frac{{{}}}{{{}}}", part(&above), part(&below));
        Term::new(text, Binding::Fraction)
    });
    let text = side_by_side(&Vec::from_iter(fraction.into_iter().chain(beside)));
    Term {
        inverse: is_negated.then_some(Item::Negate),
        ..Term::new(text, Binding::Product)
    }
}

/// A dot parts two factors that would read as one, or as a function and its argument.
fn side_by_side(factors: &[Term]) -> String {
    let (mut text, mut follows_word) = (String::new(), false);
    for factor in factors.iter().map(|it| it.within(Binding::Product)) {
        let start = factor.trim_start_matches('{');
        let is_word = start.starts_with("\\text");
        let is_number = start.starts_with(|it: char| it.is_ascii_digit() || it == '.');
        let needs_dot = follows_word || is_word || is_number || start.starts_with("\\frac");
        if !text.is_empty() {
            text += if needs_dot { " \\cdot " } else { "\\," };
        }
        follows_word = is_word;
        text += &factor;
    }
    text
}

fn call(function: Function, operands: &[Term]) -> Term {
    let all = Vec::from_iter(operands.iter().map(|it| it.within(Binding::Sum)));
    let applied = |inside: String| {
        // A line cannot break within brackets that grow, so these have a set size.
        let is_tall = ["\\frac", "\\begin"].iter().any(|it| inside.contains(it));
        let [open, close] = if is_tall {
            ["\\biggl(", "\\biggr)"]
        } else {
            ["(", ")"]
        };
        format!("\\operatorname{{{}}}{open}{inside}{close}", function.name())
    };
    let text = match (function, &all[..]) {
        (Function::Power, [_, exponent]) => {
            let base = operands[0].within(Binding::Atom);
            return Term::new(format!("{{{base}}}^{{{exponent}}}"), Binding::Power);
        }
        (Function::Sqrt, [inside]) => format!("\\sqrt{{{inside}}}"),
        (Function::Abs, [inside]) => format!("\\left|{inside}\\right|"),
        (Function::If, [_, then, otherwise]) => {
            let test = operands[0].comparison.as_deref().unwrap_or_default();
            let rows =
                format!("{then} & \\text{{if }} {test}\\\\{otherwise} & \\text{{otherwise}}");
            format!("\\left\\{{\\begin{{array}}{{ll}}{rows}\\end{{array}}\\right\\}}")
        }
        (Function::Table, [input, points @ ..]) => {
            let (xs, ys) = points.split_at(points.len() / 2);
            applied(format!("{input}, [{}], [{}]", xs.join(", "), ys.join(", ")))
        }
        _ => applied(all.join(",\\allowbreak\\ ")),
    };
    Term::new(text, Binding::Atom)
}

#[cfg(test)]
mod tests {
    #[test]
    fn brackets_stay_where_the_meaning_needs_them() {
        for (text, expected) in [
            (
                "x'' = -g / l * sin(x)",
                r"\ddot{x} = -\frac{g}{l}\,\operatorname{sin}(x)",
            ),
            ("y = a - (b - c)", r"y = a - \left(b - c\right)"),
            ("y = a - -b", r"y = a - \left(-b\right)"),
            ("y = -(a + b) * c", r"y = -\left(a + b\right)\,c"),
            ("y = a * -b", r"y = a\,\left(-b\right)"),
            (
                "y = a / (b + c) / d",
                r"y = \frac{a}{\left(b + c\right)\,d}",
            ),
            ("y = a / -b / c", r"y = \frac{a}{\left(-b\right)\,c}"),
            (
                "y = (a / b)^2 - x²",
                r"y = {\left(\frac{a}{b}\right)}^{2} - {x}^{2}",
            ),
            ("y = 3 * 2^x", r"y = 3 \cdot {2}^{x}"),
            (
                "y = pull * (a + b)",
                r"y = \text{pull} \cdot \left(a + b\right)",
            ),
            ("y = (-a)^2", r"y = {\left(-a\right)}^{2}"),
            (
                "y = mu * 2 * top_speed'",
                r"y = \mu  \cdot 2 \cdot {\text{top\_speed}'}",
            ),
            ("y = 1e-3 * x1", r"y = 1\times 10^{-3}\,x_{\text{1}}"),
        ] {
            assert_eq!(super::latex(text), [expected], "{text}");
        }
        for (test, expected) in [
            ("a < b", r"1 & \text{if } b > a\\2"),
            ("a > b + c", r"1 & \text{if } a > \left(b + c\right)\\2"),
            ("a >= b", r"2 & \text{if } b > a\\1"),
            ("a <= b", r"2 & \text{if } a > b\\1"),
        ] {
            let typeset = super::latex(&format!("y = if({test}, 1, 2)"));
            assert!(typeset[0].contains(expected), "{typeset:?}");
        }
        assert!(super::latex("y = (").is_empty());
    }
}
