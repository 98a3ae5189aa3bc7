#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwright
{
    /// <summary>
    /// Memory outside the collector's heap, for the arguments of one call into the library. Disposing of it gives back
    /// all that was taken since it began, so calls may nest.
    /// </summary>
    internal readonly unsafe ref struct Scratch
    {
        /// <summary>A thread's block, and whatever has been too large for it.</summary>
        private sealed class Store
        {
            public const int Size = 16 * 1024;
            public readonly IntPtr Block = Marshal.AllocHGlobal(Size);
            public readonly List<IntPtr> Overflow = new List<IntPtr>();
            public int Used;

            ~Store() => Marshal.FreeHGlobal(Block);
        }

        [ThreadStatic] private static Store? ofThisThread;

        private readonly Store store;
        private readonly int usedBefore;
        private readonly int overflowBefore;

        private Scratch(Store store)
        {
            this.store = store;
            usedBefore = store.Used;
            overflowBefore = store.Overflow.Count;
        }

        public static Scratch Begin() => new Scratch(ofThisThread ??= new Store());

        public void Dispose()
        {
            store.Used = usedBefore;
            for (int last = store.Overflow.Count - 1; last >= overflowBefore; last--)
            {
                Marshal.FreeHGlobal(store.Overflow[last]);
                store.Overflow.RemoveAt(last);
            }
        }

        public T* Take<T>(int count) where T : unmanaged
        {
            // Rounding up keeps the next one aligned.
            int size = checked(count * sizeof(T) + 7) & ~7;
            if (size > Store.Size - store.Used)
            {
                IntPtr own = Marshal.AllocHGlobal(size);
                store.Overflow.Add(own);
                return (T*)own;
            }
            var taken = (T*)(store.Block + store.Used);
            store.Used += size;
            return taken;
        }

        /// <summary>Copies a text as UTF-8 that ends in a zero. Null stays null.</summary>
        public byte* Text(string? text) => text == null ? null : Text(text, out _);

        public byte* Text(string text, out int length)
        {
            length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Take<byte>(length + 1);
            fixed (char* chars = text) Encoding.UTF8.GetBytes(chars, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        public RawValue* Value(in Value value)
        {
            RawValue* raw = Take<RawValue>(1);
            *raw = value.ToRaw(this, 0);
            return raw;
        }
    }
}
