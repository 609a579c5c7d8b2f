"""Writes the Parquet files of this folder with pyarrow. ParquetTest has the same rows as text."""

import datetime as dt
import decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
NOON = dt.datetime(2026, 1, 31, 12, 0, 0)

TYPES = pa.table({
    "click": [True, False, False],
    "site": ["news", None, "Köln"],
    "count": pa.array([3, None, 4_000_000_000], pa.uint32()),
    "price": pa.array([decimal.Decimal("12.50"), None, decimal.Decimal("-0.07")], pa.decimal128(9, 2)),
    "score": pa.array([0.1, float("nan"), 1e-05], pa.float32()),
    "big": [12345678.0, 2.5, None],
    "at": pa.array([NOON, None, NOON + dt.timedelta(days=1, hours=5, milliseconds=250)], pa.timestamp("ms")),
    "day": [NOON.date(), NOON.date(), None],
    "tags": [["a", "b,c"], [], None],
    "embedding": [[0.5, None, -1.5], [2.0], None],
    "words": pa.array([[("sale", 0.4)], None, [("new", 2.0), ("sale", 1.0)]], pa.map_(pa.string(), pa.float64())),
    "geo": [{"city": "x", "ring": 1}, None, {"city": None, "ring": 2}],
    "__index_level_0__": [7, 8, 9],
})
for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
    pq.write_table(TYPES, HERE / f"{codec}.parquet", compression=codec, row_group_size=2, store_schema=False,
                   write_statistics=False, write_page_checksum=True)
pq.write_table(TYPES, HERE / "spark.parquet", use_deprecated_int96_timestamps=True, data_page_version="2.0",
               use_dictionary=False, store_schema=False, write_statistics=False)

# A few kilobytes that unpack to 80 MB.
WIDE = pa.table({"click": [True] * 10_000, "text": ["x" * 8000] * 10_000})
pq.write_table(WIDE, HERE / "unpacks-to-80mb.parquet", compression="zstd", use_dictionary=False, store_schema=False,
               write_statistics=False, data_page_size=1 << 27, write_batch_size=10_000)

# Its pages are a few kilobytes even when unpacked. Through its dictionaries, its cells come to 8 GB.
REPEATED = pa.DictionaryArray.from_arrays(pa.array([0] * 50_000, pa.int8()), ["x" * 8000])
pq.write_table(pa.table({"click": [True] * 50_000} | {f"text{i}": REPEATED for i in range(20)}),
               HERE / "cells-of-8gb.parquet", compression="zstd", store_schema=False, write_statistics=False)

# Decimals of a large scale, and a column that has only nulls, in pages of version 2.
pq.write_table(pa.table({"click": pa.array([decimal.Decimal(0), decimal.Decimal(1)], pa.decimal128(38, 18)),
                         "none": pa.array([None, None], pa.string())}),
               HERE / "decimals-and-nulls.parquet", data_page_version="2.0", use_dictionary=False, store_schema=False,
               write_statistics=False)
