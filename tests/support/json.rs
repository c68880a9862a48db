//! Reading JSON whose shape the test knows.

use serde_json::Value;

/// Each method fails the test, and shows the value, if that has another type.
pub(crate) trait Json {
    fn items(&self) -> &[Value];
    fn text(&self) -> &str;
    fn integer(&self) -> u64;

    /// The same field of each item of an array.
    #[track_caller]
    fn each(&self, field: &str) -> Vec<Value> {
        let items = self.items().iter();
        items.map(|item| item[field].clone()).collect()
    }

    /// The sum of a field of points over an array. The sum must be whole.
    #[track_caller]
    fn total(&self, field: &str) -> u64 {
        let points = self.each(field);
        let sum: f64 = points.iter().map(|item| item.as_f64().unwrap()).sum();
        sum.to_string().parse().unwrap()
    }
}

impl Json for Value {
    #[track_caller]
    fn items(&self) -> &[Value] {
        let Some(items) = self.as_array() else {
            panic!("{self} is not an array");
        };
        items
    }

    #[track_caller]
    fn text(&self) -> &str {
        let Some(text) = self.as_str() else {
            panic!("{self} is not a string");
        };
        text
    }

    #[track_caller]
    fn integer(&self) -> u64 {
        let Some(integer) = self.as_u64() else {
            panic!("{self} is not a whole number");
        };
        integer
    }
}
