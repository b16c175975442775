// Every workgroup counts itself when it has finished, so that the host can tell that none was lost. LANES is generated.

@group(0) @binding(6) var<storage, read_write> tally: atomic<u32>;

fn finish(local_index: u32) {
    if local_index == 0u {
        atomicAdd(&tally, 1u);
    }
}
