class Voucher:
    def is_expired(self, today):
        return today >= self.last_day
