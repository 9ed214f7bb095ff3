//! The awkward forms of Java, C#, Kotlin and Swift.

use super::check;

#[test]
fn java() {
    let text = "
/**
 * A cart.
 */
@Entity
public class Cart<T> {
  static final int LOW = 1, HIGH = 2;
  private int count;
  @Override
  public <U> List<U> add(T item)
      throws Full {
    return new Runnable() { void run() {} };
  }
  void add() {}
  enum Size {
    SMALL(1),
  }
  record Item(int id) {}
}
";
    let expected = [
        ("Cart", "1-18"),
        ("HIGH", "5-6"),
        ("Cart.add", "5 8-13"),
        ("run", "5 9 11"),
        ("Size.SMALL", "5 14-15"),
        ("Item", "5 17"),
        ("count", ""),
    ];
    check("A.java", text, "2 5-6 9-10 13-14 17", &expected);
}

#[test]
fn c_sharp() {
    let text = "
namespace App.Shop;
/// <summary>
/// A cart.
/// </summary>
[Serializable]
public partial class Cart<T> where T : class
{
    public const int Limit = 9;
    public int Count
    {
        get { return 1; }
    }
    [Obsolete]
    public async Task<T> Add<U>(U item) =>
        await Run();
    void IDisposable.Dispose()
    {
        int Local() => 1;
    }
}
public record Item(int Id);
";
    let expected = [
        ("Cart", "1-20"),
        ("Limit", "1 6 8"),
        ("Cart.Count", "1 6 9-12"),
        ("Add", "1 6 13-15"),
        ("Dispose", "1 6 16-19"),
        ("Local", "1 6 16 18"),
        ("App.Shop.Item", "1 21"),
    ];
    check("a.cs", text, "1 3 6 8-9 14 16 21", &expected);
}

#[test]
fn kotlin() {
    let text = "
const val LIMIT = 9

/** A cart. */
@Serializable
data class Cart<T>(
    val id: Int,
) : Base() {
    companion object {
        fun make(): Cart = Cart(1)
    }

    /** Adds. */
    @Throws(Full::class)
    suspend fun add(item: T) {
        val local = 1
    }
}

fun <T> List<T>.second(): Item {
    return this[1]
}

typealias Id = Int
@Composable
fun Screen() {
}
";
    let expected = [
        ("LIMIT", "1"),
        ("Cart", "3-17"),
        ("Cart.make", "5 8-9"),
        ("add", "5 12-16"),
        ("List.second", "19-21"),
        ("Item.second", ""),
        ("Id", "23"),
        ("Screen", "24-26"),
        ("local", ""),
    ];
    check("a.kt", text, "1 3 5-9 12 14 19 23 25", &expected);
}

#[test]
fn swift() {
    let text = "
/// A cart.
@MainActor
public struct Cart<T> {
    static let limit = 9
    var total: Int {
        let local = 1
        return local
    }
    init(id: Int) {
    }
}
extension Cart: Equatable {
    /// Adds.
    @discardableResult
    mutating func add(_ item: T) -> Int {
        return 1
    }
}
protocol Shape {
    func area() -> Double
    var sides: Int { get }
}
enum Suit {
    case hearts, spades(Int)
}
";
    let expected = [
        ("Cart", "1-18"),
        ("limit", "3-4"),
        ("Cart.total", "3 5-8"),
        ("Cart.init", "3 9-10"),
        ("Cart.add", "12-17"),
        ("Shape.area", "19-20"),
        ("sides", "19 21"),
        ("Suit.spades", "23-24"),
        ("local", ""),
    ];
    check("a.swift", text, "1 3-5 9 12-13 15 19-21 23", &expected);
}
