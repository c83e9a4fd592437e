// A Vulkan driver that shows the software adapter lavapipe as a graphics card. Environment variables
// give the discrete card its faults, and failing_cards.rs builds it and says what each one does.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define MAX_ALLOCATIONS 65536

static PFN_vkGetPhysicalDeviceProperties real_properties;
static PFN_vkGetPhysicalDeviceProperties2 real_properties2;
static PFN_vkCreateDevice real_create_device;
static PFN_vkAllocateMemory real_allocate;
static PFN_vkFreeMemory real_free;
static PFN_vkCreateShaderModule real_create_shader;
static PFN_vkGetDeviceProcAddr real_device_function;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct { VkDeviceMemory memory; uint64_t size; } allocations[MAX_ALLOCATIONS];
static uint64_t used;
static VkDevice first_device;

// Only the discrete card has faults.
static uint64_t setting(const char *name) {
    const char *value = IS_DISCRETE ? getenv(name) : NULL;
    return value ? strtoull(value, NULL, 10) : 0;
}

static void disguise(VkPhysicalDeviceProperties *properties) {
    properties->deviceType = IS_DISCRETE ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    strcpy(properties->deviceName, IS_DISCRETE ? "Mock discrete" : "Mock integrated");
}

static void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *out) {
    real_properties(device, out);
    disguise(out);
}

static void properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *out) {
    real_properties2(device, out);
    disguise(&out->properties);
}

static VkResult create_device(VkPhysicalDevice card, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *host, VkDevice *out) {
    VkResult result = setting("MOCK_NO_DEVICE") ? VK_ERROR_INITIALIZATION_FAILED : real_create_device(card, info, host, out);
    if (result == VK_SUCCESS && !first_device) first_device = *out;
    return result;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *host, VkDeviceMemory *out) {
    uint64_t most = setting("MOCK_MEMORY_MIB") << 20;
    pthread_mutex_lock(&lock);
    VkResult result = most && used + info->allocationSize > most ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real_allocate(device, info, host, out);
    for (int i = 0; result == VK_SUCCESS && i < MAX_ALLOCATIONS; i++) {
        if (!allocations[i].memory) {
            allocations[i].memory = *out;
            used += allocations[i].size = info->allocationSize;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *host) {
    pthread_mutex_lock(&lock);
    for (int i = 0; memory && i < MAX_ALLOCATIONS; i++) {
        if (allocations[i].memory == memory) {
            allocations[i].memory = VK_NULL_HANDLE;
            used -= allocations[i].size;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    real_free(device, memory, host);
}

static VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo *info, const VkAllocationCallbacks *host, VkShaderModule *out) {
    static uint64_t count, spare_count;
    uint64_t spare_fails_from = setting("MOCK_SPARE_FAILS_FROM"), spare_hangs_from = setting("MOCK_SPARE_HANGS_FROM");
    uint64_t spare_fault_from = spare_fails_from + spare_hangs_from;
    if (device != first_device && spare_fault_from && __atomic_add_fetch(&spare_count, 1, __ATOMIC_SEQ_CST) >= spare_fault_from) {
        fclose(fopen("spare-faulted", "w"));
        while (spare_hangs_from) pause();
        return VK_ERROR_INVALID_SHADER_NV;
    }
    uint64_t number = __atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST), first_bad = setting("MOCK_SHADERS_FAIL_FROM");
    return first_bad && number >= first_bad ? VK_ERROR_INVALID_SHADER_NV : real_create_shader(device, info, host, out);
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name);

static PFN_vkVoidFunction replaced(const char *name, PFN_vkVoidFunction function) {
#define REPLACE(text, real, ours) if (function && !strcmp(name, text)) return real = (void *)function, (PFN_vkVoidFunction)ours;
    REPLACE("vkGetPhysicalDeviceProperties", real_properties, properties)
    REPLACE("vkGetPhysicalDeviceProperties2", real_properties2, properties2)
    REPLACE("vkGetPhysicalDeviceProperties2KHR", real_properties2, properties2)
    REPLACE("vkCreateDevice", real_create_device, create_device)
    REPLACE("vkAllocateMemory", real_allocate, allocate)
    REPLACE("vkFreeMemory", real_free, free_memory)
    REPLACE("vkCreateShaderModule", real_create_shader, create_shader)
    REPLACE("vkGetDeviceProcAddr", real_device_function, device_function)
    return function;
}

static PFN_vkVoidFunction device_function(VkDevice device, const char *name) {
    return replaced(name, real_device_function(device, name));
}

static void *lavapipe(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_LOCAL), name);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    return replaced(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
    return replaced(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((VkResult (*)(uint32_t *))lavapipe(__func__))(version);
}
