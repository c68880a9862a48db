/// Makes a token of 160 random bits, for a player or for the organizer.
pub fn new_token() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}
