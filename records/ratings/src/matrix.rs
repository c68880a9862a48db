/// Inverts a positive definite matrix by Gauss-Jordan elimination. Such a matrix needs no choice of
/// pivots.
pub fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    // The inverse is built in place: each cleared column makes room for one of its columns.
    for pivot in 0..matrix.len() {
        // Taking the pivot's row out leaves an empty one, which the loop below skips.
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut pivot_row[pivot], 1.0);
        for cell in &mut pivot_row {
            *cell /= scale;
        }

        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            for (cell, term) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * term;
            }
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}
