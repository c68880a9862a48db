/// Serializes pairs as a JSON object, in their order.
pub(super) fn as_object<S: serde::Serializer, K: serde::Serialize>(
    pairs: &[(K, u64)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, count)| (key, count)))
}
