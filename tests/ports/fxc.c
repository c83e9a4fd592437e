// Compiles one file with the copy of Microsoft's FXC beside this program, with the flags that wgpu
// uses. The file is named ANYTHING.PROFILE.ENTRY.hlsl. scripts/test-ports runs this under Wine.
#include <windows.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

// Cuts the last extension off `path`, and returns it.
static const char *take_extension(char *path) {
    char *dot = strrchr(path, '.');
    if (!dot) return "";
    *dot = 0;
    return dot + 1;
}

int main(int count, char **arguments) {
    static char source[1 << 24];
    pD3DCompile compile = (pD3DCompile)GetProcAddress(LoadLibraryA("microsoft_fxc.dll"), "D3DCompile");
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!compile || !file) {
        puts("cannot load the compiler or the file");
        return 2;
    }
    size_t length = fread(source, 1, sizeof source, file);
    char *path = arguments[1];
    take_extension(path);
    const char *entry = take_extension(path), *profile = take_extension(path);

    ID3DBlob *code = NULL, *errors = NULL;
    DWORD start = GetTickCount();
    HRESULT result = compile(source, length, path, NULL, NULL, entry, profile, D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &errors);
    if (FAILED(result) && errors) puts(errors->lpVtbl->GetBufferPointer(errors));
    printf("%s %s: %s after %.1f s\n", path, entry, FAILED(result) ? "FAILED" : "compiled", (GetTickCount() - start) / 1000.0);
    return FAILED(result);
}
