#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwright
{
    /// <summary>Trees and scripts: a folder on disk, or files from your own archives, which are laid over it.</summary>
    public sealed class Project
    {
        /// <summary>The folder, if there is one.</summary>
        public string? Folder { get; set; }

        /// <summary>By paths such as "trees/guard.ron". One that ends in ".pack" is a file from `tickwright pack`.</summary>
        public Dictionary<string, byte[]> Files { get; } = new Dictionary<string, byte[]>();

        internal unsafe RawProject ToRaw(Scratch scratch)
        {
            RawFile* files = scratch.Take<RawFile>(Files.Count);
            int count = 0;
            foreach (KeyValuePair<string, byte[]> file in Files)
            {
                int size = file.Value.Length;
                byte* bytes = scratch.Take<byte>(size);
                file.Value.CopyTo(new Span<byte>(bytes, size));
                files[count++] = new RawFile { Path = scratch.Text(file.Key), Bytes = bytes, Size = (UIntPtr)size };
            }
            return new RawProject { Folder = scratch.Text(Folder), Files = files, FileCount = (UIntPtr)count };
        }
    }
}
