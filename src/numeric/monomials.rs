//! The monomials of a polynomial in several columns.

use crate::error::ModelError;

/// The most monomials in one polynomial, not counting the constant.
pub(crate) const MOST_TERMS: usize = 10_000;

/// A product of powers: (column, exponent) pairs, with columns rising and exponents from 1.
pub(crate) type Monomial = Vec<(usize, usize)>;

/// The number of monomials of degree 1 to `degree`: C(columns + degree, degree) − 1, saturating.
pub(crate) fn count_monomials(columns: usize, degree: usize) -> usize {
    let (small, large) = (columns.min(degree) as u128, columns.max(degree) as u128);
    let choose = (1..=small).try_fold(1_u128, |count, step| Some(count.checked_mul(large + step)? / step));
    choose.and_then(|count| usize::try_from(count - 1).ok()).unwrap_or(usize::MAX)
}

/// Every monomial of degree 1 to `degree`, in order of total degree: a, b, a², ab, b², a³...
///
/// Those of a lower degree are therefore the first [`count_monomials`] of them.
pub(crate) fn monomials(columns: usize, degree: usize) -> Result<Vec<Monomial>, ModelError> {
    let count = count_monomials(columns, degree);
    if count > MOST_TERMS {
        return Err(ModelError::TooLarge { what: "polynomial terms", found: count, limit: MOST_TERMS });
    }
    let mut terms: Vec<Monomial> = (0..columns.min(count)).map(|column| vec![(column, 1)]).collect();
    let mut parent = 0;
    while terms.len() < count {
        let last = terms[parent].len() - 1;
        let last_column = terms[parent][last].0;
        for column in last_column..columns {
            let mut term = terms[parent].clone();
            if column == last_column {
                term[last].1 += 1
            } else {
                term.push((column, 1))
            }
            terms.push(term);
        }
        parent += 1;
    }
    Ok(terms)
}

/// A monomial as text, such as `a^2*b`. `name` gives a column's name.
pub(crate) fn monomial_name<'a>(term: &Monomial, name: impl Fn(usize) -> &'a str) -> String {
    let factor = |&(column, exponent): &(usize, usize)| match exponent {
        1 => name(column).to_owned(),
        _ => format!("{}^{exponent}", name(column)),
    };
    term.iter().map(factor).collect::<Vec<_>>().join("*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn monomials_come_in_order_of_total_degree() {
        let names: Vec<_> =
            monomials(2, 3).unwrap().iter().map(|term| monomial_name(term, |c| ["a", "b"][c])).collect();
        assert_eq!(names, ["a", "b", "a^2", "a*b", "b^2", "a^3", "a^2*b", "a*b^2", "b^3"]);
        assert!(monomials(0, 3).unwrap().is_empty() && monomials(3, 0).unwrap().is_empty());
    }

    #[test]
    fn huge_polynomials_are_refused_without_being_listed() {
        assert_eq!(count_monomials(10, 3), 285);
        assert!(monomials(usize::MAX, usize::MAX).is_err() && monomials(1, usize::MAX).is_err());
    }
}
