//! The reader behind `pendulo fit` and `pendulo motion`.

use pendulo_analysis::data::read_positions;

/// Any file gives ordered, finite rows or a one-line refusal, and gives the same as UTF-16.
pub fn data(bytes: &[u8]) {
    let outcome = read_positions(bytes);
    match &outcome {
        Ok((times, columns)) => {
            assert!(!times.is_empty() && times.is_sorted());
            assert!((1..=3).contains(&columns.len()));
            for list in columns.iter().chain([times]) {
                assert_eq!(list.len(), times.len());
                assert!(list.iter().all(|number| number.is_finite()));
            }
        }
        Err(refusal) => {
            assert_eq!(refusal.exit_status(), 2);
            assert!(!refusal.to_string().contains(char::is_control));
        }
    }
    // A zero at the start would itself be a sign of UTF-16.
    if let Ok(text) = str::from_utf8(bytes)
        && !bytes.iter().take(2).any(|&byte| byte == 0)
    {
        let units = [0xfeff].into_iter().chain(text.encode_utf16());
        let wide: Vec<_> = units.flat_map(u16::to_le_bytes).collect();
        assert_eq!(read_positions(&wide), outcome);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    /// Pieces of the files that people save, in any order.
    fn scraps() -> impl Strategy<Value = Vec<u8>> {
        let pieces = "0|1|25|1,000|-3.5|1e308|,|,|;|\t| |\n|\n|\n|\r|\"|t|x|y|(ms)|°|:|=|#|->|12:30:01|nan|é";
        vec(select(pieces.split('|').collect::<Vec<_>>()), 0..80)
            .prop_map(|all| all.concat().into())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_reader_survives_any_bytes(bytes in prop_oneof![1 => vec(any::<u8>(), 0..200), 4 => scraps()]) {
            super::data(&bytes);
        }

        #[test]
        fn any_numbers_read_back_in_any_dialect(
            values in vec(-1e7..1e7, 1..40),
            (separator, mark) in select(&[(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("  ", "."), (" ", ",")][..]),
            end in select(&["\n", "\r\n", "\r"][..]),
            quote in select(&["", "\""][..]),
        ) {
            let times: Vec<_> = (1..=values.len()).map(|row| row as f64 / 16.0).collect();
            let mut text = format!("A title{end}t{separator}x{end}");
            for (time, value) in times.iter().zip(&values) {
                let cells = [time, value].map(|number| format!("{quote}{number}{quote}").replace('.', mark));
                text += &(cells.join(separator) + end);
            }
            prop_assert_eq!(pendulo_analysis::data::read_positions(text.as_bytes()), Ok((times, vec![values])));
        }
    }
}
