// The driver gives only the FP32 peak. The others follow from it, by the ratios in this table.
#include "common/peak.h"

#include <math.h>

// Multiply-adds that one SM does in one clock cycle. The plain rates are in the table of arithmetic
// throughput in NVIDIA's CUDA guides. The tensor cores' are in each architecture's white paper.
// A card without tensor cores for TF32 has its FP32 rate there.
static const struct {
    int major, minor;
    double rates[PRECISION_FP16 + 1]; // FP32, FP64, TF32, FP16
} ARCHITECTURES[] = {
    {7, 0, {64, 32, 64, 512}},       // V100
    {7, 5, {64, 2, 64, 512}},        // T4, RTX 20
    {8, 0, {64, 64, 512, 1024}},     // A100
    {8, 6, {128, 2, 256, 512}},      // A10, RTX 30
    {8, 9, {128, 2, 256, 512}},      // L4, RTX 40
    {9, 0, {128, 128, 1024, 2048}},  // H100, H200
    {10, 0, {128, 128, 2048, 4096}}, // B200
    {12, 0, {128, 2, 256, 512}},     // RTX 50
};

double peak_gflops(const Device *device, WorkPrecision precision) {
    for (size_t i = 0; i < COUNT_OF(ARCHITECTURES); i++) {
        const double *rates = ARCHITECTURES[i].rates;
        if (ARCHITECTURES[i].major == device->major && ARCHITECTURES[i].minor == device->minor)
            return device->peak_gflops * rates[precision] / rates[PRECISION_FP32];
    }
    return precision == PRECISION_FP32 ? device->peak_gflops : 0;
}

double peak_roof_gflops(const Device *device, WorkPrecision precision) {
    double known = peak_gflops(device, precision), ratio = 0;
    for (size_t i = 0; i < COUNT_OF(ARCHITECTURES); i++)
        ratio =
            fmax(ratio, ARCHITECTURES[i].rates[precision] / ARCHITECTURES[i].rates[PRECISION_FP32]);
    return known > 0 ? known : device->peak_gflops * ratio;
}

const char *peak_name(WorkPrecision precision) {
    static const char *const NAMES[] = {"FP32", "FP64", "TF32", "FP16"};
    return NAMES[precision];
}
