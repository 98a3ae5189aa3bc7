#nullable enable
using System;
using System.Collections.Generic;
using Entry = System.Collections.Generic.KeyValuePair<Tickwright.Value, Tickwright.Value>;

namespace Tickwright
{
    /// <summary>What a <see cref="Value"/> holds.</summary>
    public enum ValueKind : uint
    {
        /// <summary>Nothing.</summary>
        Nil,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A number. An entity that fits a double exactly comes back from the library as one.</summary>
        Number,
        /// <summary>The id of something in the game.</summary>
        Entity,
        /// <summary>A text.</summary>
        Text,
        /// <summary>Two or three axes.</summary>
        Vector,
        /// <summary>Values in order.</summary>
        List,
        /// <summary>Values by name or by whole number.</summary>
        Map,
    }

    /// <summary>
    /// What keys, arguments and answers hold. The default is nil, and reading one as another kind gives zero or nothing.
    /// Making one never makes garbage. Getting a list or a map from the library does, since that is a copy.
    /// </summary>
    public readonly unsafe struct Value
    {
        private const int Deepest = 64;

        /// <summary>It holds no pointer. What that would point to is in <see cref="held"/>.</summary>
        private readonly RawValue raw;
        private readonly object? held;

        private Value(RawValue raw, object? held = null)
        {
            this.raw = raw;
            this.held = held;
        }

        private Value(ValueKind kind, object? held) : this(new RawValue { Kind = held == null ? ValueKind.Nil : kind }, held) { }

        /// <summary>Makes a boolean.</summary>
        public static implicit operator Value(bool flag) => new Value(new RawValue { Kind = ValueKind.Bool, X = flag ? 1 : 0 });

        /// <summary>Makes a number.</summary>
        public static implicit operator Value(double number) => new Value(new RawValue { Kind = ValueKind.Number, X = number });

        /// <summary>Makes a text, or nil from null.</summary>
        public static implicit operator Value(string? text) => new Value(ValueKind.Text, text);

        /// <summary>Makes an entity, which keeps all 64 bits where a number would not.</summary>
        public static Value Entity(ulong id) => new Value(new RawValue { Kind = ValueKind.Entity, Entity = id });

        /// <summary>Makes a vector of two axes.</summary>
        public static Value Vector(double x, double y) =>
            new Value(new RawValue { Kind = ValueKind.Vector, Count = 2, X = x, Y = y });

        /// <summary>Makes a vector of three axes.</summary>
        public static Value Vector(double x, double y, double z) =>
            new Value(new RawValue { Kind = ValueKind.Vector, Count = 3, X = x, Y = y, Z = z });

        /// <summary>Makes a list. It is read when the library is given it, so one list can be filled again each tick.</summary>
        public static Value List(IReadOnlyList<Value> items) => new Value(ValueKind.List, items);

        /// <summary>Makes a map, whose keys are texts or whole numbers. It is read when a list would be.</summary>
        public static Value Map(IReadOnlyList<Entry> entries) => new Value(ValueKind.Map, entries);

        /// <summary>What it holds.</summary>
        public ValueKind Kind => raw.Kind;

        /// <summary>Whether it is the boolean true.</summary>
        public bool AsBool => Kind == ValueKind.Bool && raw.X != 0;

        /// <summary>Its number.</summary>
        public double AsNumber => Kind == ValueKind.Number ? raw.X : 0;

        /// <summary>Its entity, which may be held as a number.</summary>
        public ulong AsEntity => Kind == ValueKind.Entity ? raw.Entity : unchecked((ulong)(long)AsNumber);

        /// <summary>Its text.</summary>
        public string AsText => held as string ?? "";

        /// <summary>A vector's axes. The third is 0 if it has two.</summary>
        public (double X, double Y, double Z) AsVector => Kind == ValueKind.Vector ? (raw.X, raw.Y, raw.Z) : default;

        /// <summary>A list's items.</summary>
        public IReadOnlyList<Value> Items => held as IReadOnlyList<Value> ?? Array.Empty<Value>();

        /// <summary>A map's entries.</summary>
        public IReadOnlyList<Entry> Entries => held as IReadOnlyList<Entry> ?? Array.Empty<Entry>();

        /// <summary>A map's field, or nil.</summary>
        public Value this[string name]
        {
            get
            {
                for (int place = 0; place < Entries.Count; place++)
                {
                    if (Entries[place].Key.held as string == name) return Entries[place].Value;
                }
                return default;
            }
        }

        internal static Value From(in RawValue raw)
        {
            var given = (RawValue*)raw.Pointer;
            switch (raw.Kind)
            {
                case ValueKind.Text:
                    return Texts.Read((byte*)raw.Pointer, (int)raw.Count);
                case ValueKind.List:
                    var items = new Value[raw.Count];
                    for (int place = 0; place < items.Length; place++) items[place] = From(given[place]);
                    return List(items);
                case ValueKind.Map:
                    var entries = new Entry[raw.Count];
                    for (int place = 0; place < entries.Length; place++)
                    {
                        entries[place] = new Entry(From(given[2 * place]), From(given[2 * place + 1]));
                    }
                    return Map(entries);
                default:
                    return new Value(raw);
            }
        }

        internal RawValue ToRaw(Scratch scratch, int depth)
        {
            if (depth > Deepest) throw new TickwrightException("a value contains itself, or is too deep");
            RawValue made = raw;
            int count = (int)raw.Count;
            switch (Kind)
            {
                case ValueKind.Text:
                    made.Pointer = scratch.Text(AsText, out count);
                    break;
                case ValueKind.List:
                    count = Items.Count;
                    RawValue* items = scratch.Take<RawValue>(count);
                    for (int place = 0; place < count; place++) items[place] = Items[place].ToRaw(scratch, depth + 1);
                    made.Pointer = items;
                    break;
                case ValueKind.Map:
                    count = Entries.Count;
                    RawValue* pairs = scratch.Take<RawValue>(2 * count);
                    for (int place = 0; place < count; place++)
                    {
                        pairs[2 * place] = Entries[place].Key.ToRaw(scratch, depth + 1);
                        pairs[2 * place + 1] = Entries[place].Value.ToRaw(scratch, depth + 1);
                    }
                    made.Pointer = pairs;
                    break;
            }
            made.Count = (uint)count;
            return made;
        }
    }
}
