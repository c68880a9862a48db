use std::ops::{Index, IndexMut, Not};

use crate::notation::keywords;

/// Where a player sits. A seat is not a colour: the first player takes the colour of the first
/// piece flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Seat {
    /// Plays the odd plies.
    First,
    /// Plays the even plies.
    Second,
}

keywords!(Seat, "a seat", { First => "first", Second => "second" });

impl Seat {
    /// First, then second.
    pub const ALL: [Self; 2] = [Self::First, Self::Second];

    /// The seat on turn once `plies` plies have been played.
    pub const fn after(plies: usize) -> Self {
        Self::ALL[plies % 2]
    }
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// One value for each seat, indexed by [`Seat`]. It serializes as `[first, second]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BySeat<T> {
    /// The first player's value.
    pub first: T,
    /// The second player's value.
    pub second: T,
}

impl<T> BySeat<T> {
    /// The first player's value and the second's.
    pub const fn new(first: T, second: T) -> Self {
        Self { first, second }
    }

    /// Calls `value` for each seat.
    ///
    /// ```
    /// use banqi_rules::{BySeat, Seat};
    ///
    /// let names = BySeat::from_fn(Seat::as_str);
    /// assert_eq!(names[Seat::Second], "second");
    /// ```
    pub fn from_fn(mut value: impl FnMut(Seat) -> T) -> Self {
        Self::new(value(Seat::First), value(Seat::Second))
    }

    /// Converts both values.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> BySeat<U> {
        BySeat::new(convert(self.first), convert(self.second))
    }

    /// Borrows both values.
    pub const fn as_ref(&self) -> BySeat<&T> {
        BySeat::new(&self.first, &self.second)
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        match seat {
            Seat::First => &self.first,
            Seat::Second => &self.second,
        }
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        match seat {
            Seat::First => &mut self.first,
            Seat::Second => &mut self.second,
        }
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for BySeat<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.first, &self.second).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de>> serde::Deserialize<'de> for BySeat<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(T, T)>::deserialize(deserializer).map(|(first, second)| Self::new(first, second))
    }
}
