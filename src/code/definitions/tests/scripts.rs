//! The awkward forms of Python, JavaScript, TypeScript, Ruby, PHP and shell.

use super::check;

#[test]
fn python() {
    let text = r#"
LIMIT: int = 9
@register(
    "cart",
)
class Cart(Base):
    """
    A basket.
    More.
    """
    # Adds one.
    async def add(self, item,
                  count=1):
        # Not the signature.
        total = 1
        def inner():
            pass
    @overload
    def get(self): ...
    def get(self):
        pass
if WINDOWS:
    LOW, HIGH = 1, 2
"#;
    let expected = [
        ("LIMIT", "1"),
        ("Cart", "2-20"),
        ("Cart.add", "5 10-16"),
        ("Cart.inner", "5 11 15-16"),
        ("get", "5 17-20"),
        ("HIGH", "22"),
        ("total", ""),
    ];
    check("a.py", text, "1 5 7 10-12 18-19 22", &expected);
}

#[test]
fn javascript() {
    let text = "
const fs = require('fs');
/** Adds. */
export const add = async (a,
  b) => {
  const sum = a + b;
};
exports.run = function () {
};
Cart.prototype.total = function () {};
const api = {
  get(id) {
  },
  'put': () => 1,
  limit: 5,
};
class Cart {
  #secret() {}
  onClick = () => <b />;
  * items() {}
}
describe('x', () => {
  function helper() {}
});
(function () {
  function wrapped() {}
})();
export default function () {
}
";
    let expected = [
        ("add", "2-6"),
        ("run", "7-8"),
        ("Cart.prototype.total", "9"),
        ("api.get", "10-12"),
        ("put", "10 13"),
        ("Cart.#secret", "16-17"),
        ("onClick", "16 18"),
        ("helper", "22"),
        ("default", "27-28"),
        ("fs", ""),
        ("sum", ""),
    ];
    check("a.js", text, "2-4 7 9-11 13 16-19 25 27", &expected);
}

#[test]
fn typescript() {
    let text = "
export function pick(a: string): string;
export function pick<T>(a: T): T {
  return a;
}
/** A view. */
@Component({
  name: 'x',
})
export abstract class View<T> {
  @Input()
  draw(): void {
  }
  abstract size(): number;
}
interface Shape {
  area(): number;
  reset(): void;
}
type Pair = {
  a: 1;
};
namespace Tools {
  export enum Mode { On = 1 }
}
";
    let expected = [
        ("pick", "1-4"),
        ("View", "5-14"),
        ("View.draw", "9-12"),
        ("size", "9 13"),
        ("Shape.area", "15-16"),
        ("Pair", "19-21"),
        ("Tools.Mode", "22-23"),
    ];
    for path in ["a.ts", "a.tsx"] {
        check(path, text, "1-2 5 9 11 13 15-17 19 22-23", &expected);
    }
}

#[test]
fn tsx_components() {
    let text = "
export const Row = memo(({ id }: Props) => {
  const open = () => {};
  return <li onClick={() => open()}>{id}</li>;
});
";
    check("a.tsx", text, "1", &[("Row", "1-4"), ("Row.open", "1-2")]);
}

#[test]
fn ruby() {
    let text = "
module Shop
  # A cart.
  class Cart::Big < Base
    LIMIT = 9
    attr_reader :items, :owner
    def ok?
    end
    def self.build(a,
                   b)
      <<~TEXT
        def fake
      TEXT
    end
    class << self
      private def size=(n) n end
    end
    def short = 1
  end
end
";
    let expected = [
        ("Shop::Cart::Big", "1-18"),
        ("LIMIT", "1 3-4"),
        ("owner", "1 3 5"),
        ("Big#ok?", "1 3 6-7"),
        ("Big.build", "1 3 8-13"),
        ("size=", "1 3 14-15"),
        ("fake", ""),
    ];
    check("a.rb", text, "1-6 8-9 14-15 17", &expected);
}

#[test]
fn php() {
    let text = "
<?php
namespace App\\Shop;
/**
 * A cart.
 */
#[Entity]
final class Cart
{
    const LOW = 1, HIGH = 2;
    #[Route('/')]
    public static function &make(): self
    {
        return function () {};
    }
}
trait Counts { abstract function count(); }
enum Suit {
    case Hearts;
}
";
    let expected = [
        ("Cart", "3-15"),
        ("Cart::HIGH", "7 9"),
        ("Cart::make", "7 10-14"),
        ("Counts.count", "16"),
        ("Hearts", "17-18"),
    ];
    check("a.php", text, "2 4 7 9 11 16-17", &expected);
}

#[test]
fn shell() {
    let text = "
#!/usr/bin/env bash
readonly ROOT=/tmp
# Cleans up.
function clean-up {
  local file=1
}
log::info() (
  echo
)
LANG=C sort
";
    let expected = [("ROOT", "2"), ("clean-up", "3-6"), ("log::info", "7-9"), ("LANG", "")];
    check("bin/tool", text, "2-4 7", &expected);
}
