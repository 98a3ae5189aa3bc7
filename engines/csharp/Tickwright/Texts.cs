#nullable enable
using System;
using System.Text;

namespace Tickwright
{
    /// <summary>Remembers short texts that have come from the library, so that reading one again makes no garbage.</summary>
    internal static unsafe class Texts
    {
        private const int LongestKept = 64;
        private const int Buckets = 256;
        private const int PerBucket = 4;

        [ThreadStatic] private static string?[]? kept;

        public static string Read(byte* bytes, int length)
        {
            if (length > LongestKept) return Encoding.UTF8.GetString(bytes, length);
            char* chars = stackalloc char[LongestKept];
            int count = Encoding.UTF8.GetChars(bytes, length, chars, LongestKept);
            var text = new ReadOnlySpan<char>(chars, count);
            uint hash = 0;
            // Mono 6.8 cannot index a ReadOnlySpan.
            for (int place = 0; place < count; place++) hash = unchecked(hash * 31 + chars[place]);

            kept ??= new string?[Buckets * PerBucket];
            int first = (int)(hash % Buckets) * PerBucket;
            for (int place = first; place < first + PerBucket; place++)
            {
                if (kept[place] is string known && text.SequenceEqual(known.AsSpan())) return known;
            }
            // The oldest of the bucket makes way.
            Array.Copy(kept, first, kept, first + 1, PerBucket - 1);
            return kept[first] = text.ToString();
        }
    }
}
