use super::field::options;

options! {
    /// Who a quote is for, and what it is priced by. No picture depends on these.
    pub struct Sale {
        /// A shop's price list, for a quote. It also gives the shop's name and logo
        prices: Option<String> = None => Sale.takes("FILE");
        /// The customer's name, for the quote
        customer: Option<String> = None => Sale.takes("NAME");
        /// The quote's number. By default it is made from the date and the order
        quote_number: Option<String> = None => Sale.takes("TEXT");
        /// The quote's date. By default it is today's
        quote_date: Option<String> = None => Sale.takes("YYYY-MM-DD");
    }
}
