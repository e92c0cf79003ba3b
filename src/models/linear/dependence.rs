//! Exact dependences among columns, such as a category's levels adding up to the intercept.

use faer::Mat;

use super::centred::Moments;
use super::cholesky::Cholesky;
use crate::numeric::simd::dot;

/// A column with less than this share of its sum of squares outside the span of others lies in that span.
const IN_SPAN: f64 = 1e-12;

/// Terms × dependences. Each combines standardised `columns` into zero, and has length 1.
///
/// Cross-products cannot tell these from near dependences, which a fit must keep. So `columns` must have none of those.
pub(super) fn dependences(moments: &Moments, columns: &[usize]) -> Mat<f64> {
    let mut order: Vec<usize> = columns.iter().copied().filter(|&column| moments.squares(column) > 0.0).collect();
    // With the commonest level last, the others combine into it with small factors, and so with small errors.
    order.sort_by(|&a, &b| moments.squares(a).total_cmp(&moments.squares(b)));
    let (mut factor, mut kept, mut found) = (Cholesky::default(), Vec::<(usize, f64)>::new(), Vec::new());
    for column in order {
        let (cross, unit) = (moments.cross.col_as_slice(column), moments.squares(column).sqrt().recip());
        let mut row: Vec<f64> = kept.iter().map(|&(other, own)| cross[other] * own * unit).collect();
        factor.forward(&mut row);
        match 1.0 - dot(&row, &row) {
            ..=IN_SPAN => {
                factor.backward(&mut row);
                found.push((column, row));
            }
            outside => {
                row.push(outside.sqrt());
                factor.push(row);
                kept.push((column, unit));
            }
        }
    }
    let mut dependences = Mat::zeros(moments.terms(), found.len());
    for (number, (column, factors)) in found.into_iter().enumerate() {
        let (dependence, length) = (dependences.col_as_slice_mut(number), (1.0 + dot(&factors, &factors)).sqrt());
        dependence[column] = length.recip();
        kept.iter().zip(factors).for_each(|(&(other, _), factor)| dependence[other] = -factor / length);
    }
    dependences
}
