from datetime import date


class Cart:
    def __init__(self):
        self.items = []
        self.voucher = None

    def add(self, item, count=1):
        """Puts some more of an item in, if there is enough in stock."""
        if item.stock < count:
            raise ValueError(f"only {item.stock} of {item.name} left")
        self.items.extend([item] * count)

    def remove(self, item):
        """Takes every one of an item out again."""
        self.items = [other for other in self.items if other != item]

    def weight(self):
        """In grams, with the box and the paper around each item."""
        return 120 + sum(item.grams + 15 for item in self.items)

    def total(self):
        price = sum(item.price for item in self.items)
        if self.voucher and not self.voucher.is_expired(date.today()):
            price -= self.voucher.value
        return price
